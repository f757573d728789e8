"""Every failure that a user can mend is one of these, with a one-line message."""


class RoadsightError(Exception):
    """The root of roadsight's errors."""


class InputError(RoadsightError):
    """A file or stream cannot be read, or holds something other than it should."""


class UsageError(RoadsightError):
    """A setting or argument is wrong."""


class ModelError(RoadsightError):
    """A model cannot be found, loaded or understood."""


class StoreError(RoadsightError):
    """A store cannot be opened or changed as asked."""


class StoreUnavailableError(StoreError):
    """A store's server cannot be reached now; trying again may help."""
