"""The errors that an open app shows and carries on from. Any other is a bug."""

from engine.core.errors import MovierecError, describe_os_error

EXPECTED = (MovierecError, OSError)


def describe(error: MovierecError | OSError) -> str:
    return describe_os_error(error) if isinstance(error, OSError) else str(error)
