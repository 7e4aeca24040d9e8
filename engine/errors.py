"""The failures that callers are meant to tell users about. Each message names its cause."""


class EngineError(Exception):
    """Built from one message, so that it crosses process boundaries unchanged."""


class NoFormulaError(EngineError):
    """The text is prose, or empty."""


class UnreadableFormulaError(EngineError):
    """The text is maths but cannot be read. The message points at the place."""


class UnreadablePictureError(EngineError):
    """The file is no picture, or is damaged."""


class TooLargeError(EngineError):
    """The input is past a stated limit, which the message gives."""


class UnknownConceptError(EngineError):
    """The catalogue has no concept of that name."""


class CatalogueError(EngineError):
    """A catalogue file has a mistake. The message gives the file and the line."""


class SourceError(EngineError):
    """A source of formulas could not be searched."""


class BusyError(EngineError):
    """The queue of jobs is full."""


class JobFailedError(EngineError):
    """The job ran out of time or memory, or its worker crashed."""
