"""The one family of errors. Each message names the cause and the way out, fit to show as it is."""


class MovierecError(Exception):
    """Something that the person can put right."""


class InputError(MovierecError, ValueError):
    """A rating, film, name or option that makes no sense."""


class DatasetError(MovierecError):
    """A data set that is missing or cannot be read."""


class LibraryError(MovierecError):
    """A library file that cannot be used."""


class DeviceError(MovierecError):
    """A device that this computer does not have."""
