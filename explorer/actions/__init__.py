"""Everything the user can ask for. One table drives menus, buttons, shortcuts and help."""
