"""The errors that are shown without a traceback."""


class InputError(ValueError):
    """A file, setting or argument that its author has to correct. The message says where, why and what to do."""


class TooMany(InputError):
    """The caller should wait, and try again."""


class TooLarge(InputError):
    """What was sent is over a limit of size."""


class Conflict(InputError):
    """The request does not fit what has happened meanwhile."""


class NoSuchThing(InputError):
    """The driver, step, event or page that was named does not exist."""


class Unavailable(InputError):
    """A store cannot be reached or written, and the same request may work later."""
