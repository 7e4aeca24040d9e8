"""Lines typed in a terminal, as requests."""

import asyncio
import contextlib
import os
import re
import sys
import threading
from pathlib import Path

from adapters.base import Adapter, Announce, unless_stopped
from adapters.console.responder import ConsoleResponder
from bot.conversation import Conversation
from bot.errors import DownloadError
from bot.requests import Attachment, Content, Message, Origin, Platform, Press, Request, split_command

_ORIGIN = Origin(Platform("console"), user="you", chat="terminal", direct=True)
_GREETING = (
    "Type a formula, a term, or the path of a picture or a text file; a number presses that button.\n"
    "/help has examples, and Ctrl-D ends."
)


class ConsoleAdapter(Adapter):
    """Reads standard input until it ends, and saves the pictures of its replies in `pictures`."""

    name = "Console"

    def __init__(self, conversation: Conversation, pictures: Path) -> None:
        super().__init__(conversation)
        self._responder = ConsoleResponder(pictures)

    async def _serve(self, stop: asyncio.Event, announce: Announce) -> None:
        self.connected = True
        announce(_GREETING)
        while line := await unless_stopped(stop, _next_line()):
            if line.strip():
                await self._conversation.handle(self._request(line.strip()), self._responder)

    def _request(self, line: str) -> Request:
        keys = {str(number): key for number, key in enumerate(self._responder.buttons, 1)}
        if line in keys:
            return Press(_ORIGIN, keys[line])
        command, text = split_command(line)
        # A terminal quotes or escapes the path of a file that is dragged into it.
        for name in (text.strip("'\""), re.sub(r"\\(.)", r"\1", text)):
            path = os.path.expanduser(name)  # noqa: PTH111 - Path raises for "~x", which is maths
            if os.path.isfile(path):  # noqa: PTH113 - Path raises for a formula longer than a file's name
                return Message(_ORIGIN, command, Content(attachments=(_attach(Path(path)),)))
        return Message(_ORIGIN, command, Content(text))


def _attach(path: Path) -> Attachment:
    async def read() -> bytes:
        try:
            return await asyncio.to_thread(path.read_bytes)
        except OSError as error:
            raise DownloadError from error

    return Attachment(str(path), path.name, "", path.stat().st_size, read)


async def _next_line() -> str:
    """An empty string at the end of input. A daemon thread reads, so a pending read cannot delay the exit."""
    loop = asyncio.get_running_loop()
    lines: asyncio.Queue[str] = asyncio.Queue()

    def read() -> None:
        line = ""
        try:
            with contextlib.suppress(EOFError):
                line = input("> " if sys.stdin.isatty() else "") + "\n"
        finally:
            loop.call_soon_threadsafe(lines.put_nowait, line)

    threading.Thread(target=read, daemon=True).start()
    return await lines.get()
