"""What reports say, and every format that is plain text."""
