"""Dialogs. Each opens without blocking, and none changes anything until it is accepted."""
