import asyncio
import contextlib
import sqlite3

from bot.conversation import Conversation
from bot.store import Store
from engine.facade import Engine


async def test_erasing_what_has_expired_outlives_a_failure_of_the_database(tmp_path, caplog):
    with contextlib.closing(Store(tmp_path / "bot.db")) as store:
        with contextlib.closing(sqlite3.connect(tmp_path / "bot.db")) as other:
            other.execute("ALTER TABLE answers RENAME TO elsewhere")
        tidying = asyncio.create_task(Conversation(Engine(), store).keep_tidy())
        await asyncio.sleep(0)
        assert "Could not erase" in caplog.text
        assert tidying.cancel()
