"""The open document, its edits and history, what follows from it, and its saved file."""
