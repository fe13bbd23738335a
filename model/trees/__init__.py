"""Decision trees and random forests on two numeric axes."""
