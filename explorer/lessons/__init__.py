"""The lessons that ship with the app."""
