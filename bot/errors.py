"""The failures of a conversation, beside those of the engine. `bot.wording.errors` words them all."""


class ConversationError(Exception):
    """Something that the user can put right."""


class NothingSentError(ConversationError):
    """A command came without a formula or a picture."""


class NoTermError(ConversationError):
    """A search came without a term."""


class UnknownCommandError(ConversationError):
    pass


class CutOffError(ConversationError):
    """The platform split a long message, and withholds the rest of it."""


class UnsupportedFileError(ConversationError):
    """The file is neither a picture nor text."""


class DownloadError(ConversationError):
    """The platform did not hand over an attached file."""


class NoPrivateChatError(ConversationError):
    """The platform does not let the bot write to the user directly."""


class ExpiredButtonError(ConversationError):
    pass


class NotAllowedError(ConversationError):
    """The message says who may do it."""


class RestartingError(ConversationError):
    """The bot is finishing its work, and takes no more."""


class RateLimitedError(ConversationError):
    def __init__(self, seconds: float, *, whole_chat: bool) -> None:
        super().__init__(seconds)
        self.seconds = seconds
        self.whole_chat = whole_chat


class UndeliverableError(Exception):
    """The platform refused the answer for good. The message is for the operator's log."""
