"""Attached files: which ones the bot reads, and how large they may be."""

from pathlib import PurePosixPath

from bot.requests import Attachment
from engine.errors import TooLargeError

_MEGABYTE = 1024 * 1024
MAX_PICTURE_BYTES = 20 * _MEGABYTE  # the most that Telegram hands to a bot
MAX_TEXT_BYTES = _MEGABYTE

PICTURE_SUFFIXES = {".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".heic", ".heif"}
TEXT_SUFFIXES = {".txt", ".tex", ".mml", ".mathml", ".xml", ".md"}


def is_picture(attachment: Attachment) -> bool:
    return attachment.media_type.startswith("image/") or _suffix(attachment) in PICTURE_SUFFIXES


def is_text(attachment: Attachment) -> bool:
    return attachment.media_type.startswith("text/") or _suffix(attachment) in TEXT_SUFFIXES


async def read_picture(attachment: Attachment) -> bytes:
    return await _read(attachment, MAX_PICTURE_BYTES, "picture")


async def read_text(attachment: Attachment) -> str:
    return decode_text(await _read(attachment, MAX_TEXT_BYTES, "text file"))


def decode_text(data: bytes) -> str:
    """The text of a file in any encoding that Notepad offers."""
    from bs4.dammit import UnicodeDammit  # imported here, as it is slow to import

    return UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""


async def _read(attachment: Attachment, limit: int, kind: str) -> bytes:
    if attachment.size > limit:
        raise TooLargeError(f"the {kind} is larger than {limit // _MEGABYTE} MB")
    return await attachment.read()


def _suffix(attachment: Attachment) -> str:
    return PurePosixPath(attachment.name).suffix.lower()
