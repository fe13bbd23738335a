"""One module for each panel: gestures in, edits out. They never import each other."""
