"""Exit statuses, and the one exception that users see."""

from enum import IntEnum


class Exit(IntEnum):
    OK = 0
    REGRESSION = 1
    ERROR = 2
    UNDECIDED = 3


class UserError(Exception):
    """A failure whose message names its cause. It is printed without a traceback, with exit 2."""
