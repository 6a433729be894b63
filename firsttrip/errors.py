"""The one error that commands show without a traceback."""


class InputError(ValueError):
    """A file, setting or argument that its author has to correct. The message says where and why."""
