"""The settings for having Telegram call the bot, in place of the bot polling Telegram."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Webhook:
    """Telegram posts to `url`, where a proxy ends TLS and passes the call on to `host` and `port`.

    The path stays the same. A call without the `secret` is refused.
    """

    url: str
    secret: str = field(repr=False)
    host: str = "127.0.0.1"
    port: int = 8443
