"""The errors that are shown without a traceback."""


class InputError(ValueError):
    """A file, setting or argument that its author has to correct. The message says where, why and what to do."""


class TooMany(InputError):
    """The caller should wait, and try again."""


class Conflict(InputError):
    """The request does not fit what has happened meanwhile."""


class NoSuchThing(InputError):
    """The driver, the step or the event that was named does not exist."""


class Unavailable(InputError):
    """A store cannot be reached, and the same request may work later."""
