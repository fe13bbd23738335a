"""Small widgets and the style sheet, shared by panels, bars and dialogs."""
