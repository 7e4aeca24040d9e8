"""Telegram on loopback."""

from tests.loopback.telegram.users import FakeTelegram

__all__ = ["FakeTelegram"]
