"""The one place that words failures. Each wording gives the cause, and what to do next."""

import math

from bot import errors
from bot.text import Code, CodeBlock, Line, Text, clip
from bot.wording.labels import sentence
from engine import errors as engine_errors

_EXAMPLE = Code("/annotate a^2 + b^2 = c^2")
_SEARCH = Code("/formulas quadratic formula")

_FIXED: dict[type[Exception], Line] = {
    engine_errors.NoFormulaError: (
        *("I see no formula in that. Send one, as in ", _EXAMPLE),
        *(", or look one up, as in ", _SEARCH, "."),
    ),
    engine_errors.UnknownConceptError: (
        "I no longer know that name. Look it up with ",
        Code("/formulas"),
        ".",
    ),
    engine_errors.BusyError: ("I am busy right now. Please try again in a minute.",),
    engine_errors.JobFailedError: (
        "Sorry, I could not finish that one. Try again, or send a smaller piece of it.",
    ),
    errors.NothingSentError: ("Send a formula or a picture with the command, as in ", _EXAMPLE, "."),
    errors.NoTermError: ("Tell me what to look for, as in ", _SEARCH, "."),
    errors.UnknownCommandError: (
        *("I don't know that command. Try ", Code("/annotate"), ", "),
        *(Code("/formulas"), " or ", Code("/help"), "."),
    ),
    errors.CutOffError: (
        "That message was too long, and I only got its beginning. "
        "Send it as a text file, or in a direct message.",
    ),
    errors.UnsupportedFileError: (
        "I can read pictures and text files (.txt, .tex, .mml, .xml). "
        "For anything else, send a screenshot of the formula.",
    ),
    errors.DownloadError: ("I could not download that file. Please send it again.",),
    errors.NoPrivateChatError: ("I can't write to you privately. Open a direct chat with me and ask there.",),
    errors.ExpiredButtonError: ("This button has expired. Send the question again for new ones.",),
    errors.RestartingError: ("I am restarting. Please try again in a minute.",),
}

# These errors name their own cause.
_ADVICE: dict[type[Exception], str] = {
    engine_errors.UnreadableFormulaError: "Fix it and send it again, or edit your message.",
    engine_errors.UnreadablePictureError: "Send a PNG or JPEG picture, or a screenshot.",
    engine_errors.TooLargeError: "Send just the part that you need.",
    engine_errors.SourceError: "Please try again in a minute.",
    errors.NotAllowedError: "Please ask one of them.",
}

# After these words, an unreadable formula's message quotes the user.
_BEFORE_PLACE = "at the mark in: "

_APOLOGY: Line = ("Sorry, something went wrong on my side. Please try again.",)


def is_worded(error: Exception) -> bool:
    """Whether the failure is an expected one. Any other gets an apology, never its own text."""
    return isinstance(error, (errors.RateLimitedError, *_FIXED, *_ADVICE))


def describe_error(error: Exception) -> Text:
    if isinstance(error, errors.RateLimitedError):
        who = "This chat is" if error.whole_chat else "You are"
        seconds = math.ceil(error.seconds)
        return ((f"{who} asking faster than I can answer. Try again in {seconds} s.",),)
    for kind, advice in _ADVICE.items():
        if isinstance(error, kind):
            return (*_describe_cause(str(error)), (advice,))
    return (next((line for kind, line in _FIXED.items() if isinstance(error, kind)), _APOLOGY),)


def _describe_cause(message: str) -> Text:
    message = clip(message[:1].upper() + message[1:], 600)
    cause, lead, place = message.partition(_BEFORE_PLACE)
    return ((cause + lead.rstrip(),), (CodeBlock(place),)) if place else ((sentence(message),),)
