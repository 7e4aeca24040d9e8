"""Discord on loopback."""

from tests.loopback.discord.users import FakeDiscord

__all__ = ["FakeDiscord"]
