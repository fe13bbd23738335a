"""The one way the model refuses."""


class InputError(ValueError):
    """A refusal. Its text is one line that names the cause and is fit to show a user."""
