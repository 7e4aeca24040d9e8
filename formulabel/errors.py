"""The program's own failure, beside those of the engine."""


class UsageError(Exception):
    """A setting, an argument or a request is wrong. The message says which, in one line."""
