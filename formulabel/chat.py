"""`formulabel chat`: the bot's conversation in a terminal."""

import asyncio
import tempfile
from contextlib import closing
from pathlib import Path

from adapters.console.adapter import ConsoleAdapter
from bot.conversation import Conversation
from bot.limits import Limits
from bot.store import Store
from formulabel.assembly import open_engine
from formulabel.settings import Settings


async def chat(settings: Settings, pictures: Path | None) -> None:
    # In memory, so that a trial leaves the database of a running bot alone.
    with closing(Store(Path(":memory:"))) as store:
        async with open_engine(settings) as engine:
            conversation = Conversation(engine, store, limits=Limits(user_per_minute=0, chat_per_minute=0))
            folder = pictures or Path(tempfile.mkdtemp(prefix="formulabel-"))
            await ConsoleAdapter(conversation, folder).run(asyncio.Event(), print)
