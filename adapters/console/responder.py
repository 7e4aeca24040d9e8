"""Replies as lines in a terminal, with pictures saved as files and buttons numbered."""

import asyncio
import sys
import tempfile
from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from pathlib import Path

from adapters.console.markup import for_terminal
from bot.replies import Document, Picture, Power, Reply
from bot.requests import Visibility
from bot.text import Text


class ConsoleResponder:
    """`buttons` holds the key of every button shown so far; a button's number is its place in it, from 1."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.buttons: list[str] = []

    def working(self, visibility: Visibility) -> AbstractAsyncContextManager[None]:
        return nullcontext()

    async def send(self, reply: Reply, visibility: Visibility, replacing: Sequence[str]) -> Sequence[str]:
        saved = []
        for card in reply.cards:
            lines = list(card.text)
            if card.file:
                saved.append(self._save(card.file))
                lines.append((f"Saved as {saved[-1]}",))
            if card.buttons:
                numbered = enumerate(card.buttons, len(self.buttons) + 1)
                lines.append(("  ".join(f"[{number}] {button.label}" for number, button in numbered),))
                self.buttons.extend(button.key for button in card.buttons)
            await self.notify(tuple(lines))
        return saved

    async def notify(self, notice: Text) -> None:
        print(for_terminal(notice, colour=sys.stdout.isatty()), end="\n\n", flush=True)

    async def delete(self, messages: Sequence[str]) -> None:
        for file in messages:
            await asyncio.to_thread(Path(file).unlink, missing_ok=True)
        await self.notify((("Deleted.",),))

    async def may(self, power: Power) -> bool:
        return True

    async def sees_pictures(self) -> bool:
        return True

    def _save(self, file: Picture | Document) -> str:
        name, content = ("formula.png", file.png) if isinstance(file, Picture) else (file.name, file.content)
        self._folder.mkdir(parents=True, exist_ok=True)
        stem, suffix = Path(name).stem, Path(name).suffix
        with tempfile.NamedTemporaryFile(
            dir=self._folder, prefix=f"{stem}-", suffix=suffix, delete=False
        ) as saved:
            saved.write(content)
        return saved.name
