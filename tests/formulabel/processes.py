"""The program and Redis as real processes, for tests and benchmarks."""

import asyncio
import contextlib
import os
import signal
import socket
import sys
from collections.abc import AsyncIterator
from pathlib import Path

from formulabel.settings import VARIABLES
from tests.loopback.server import FakePlatform

FORMULABEL = str(Path(sys.executable).with_name("formulabel"))
PATIENCE = 180  # seconds; only a failing test waits this long


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def pointing_at(discord: FakePlatform, telegram: FakePlatform) -> dict[str, str]:
    return {
        "DISCORD_TOKEN": discord.token,
        "DISCORD_API_URL": discord.url,
        "TELEGRAM_TOKEN": telegram.token,
        "TELEGRAM_API_URL": telegram.url,
    }


async def read_until(process: asyncio.subprocess.Process, words: str) -> None:
    assert process.stdout
    async with asyncio.timeout(PATIENCE):
        await process.stdout.readuntil(words.encode())


class RedisServer:
    def __init__(self) -> None:
        self._port = free_port()
        self.url = f"redis://127.0.0.1:{self._port}"

    async def start(self) -> None:
        self._process = await asyncio.create_subprocess_exec(
            *("redis-server", "--bind", "127.0.0.1", "--port", str(self._port), "--save", ""),
            stdout=asyncio.subprocess.PIPE,
        )
        await read_until(self._process, "Ready to accept")

    async def stop(self) -> None:
        with contextlib.suppress(ProcessLookupError):
            self._process.kill()
        await self._process.communicate()


@contextlib.asynccontextmanager
async def running(command: str, folder: Path, **settings: str) -> AsyncIterator[asyncio.subprocess.Process]:
    """`formulabel COMMAND` in a process group of its own, logging to `COMMAND.log` in the folder."""
    defaults = {
        "FORMULABEL_DATABASE": str(folder / "bot.sqlite"),
        "FORMULABEL_MONITOR_PORT": "0",
        "FORMULABEL_WORKERS": "1",
    }
    inherited = {name: value for name, value in os.environ.items() if name not in VARIABLES}
    with (folder / f"{command}.log").open("ab") as log:
        process = await asyncio.create_subprocess_exec(
            FORMULABEL,
            command,
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            stderr=log,
            limit=1 << 24,
            cwd=folder,
            env=inherited | defaults | settings,
            start_new_session=True,
        )
    try:
        yield process
    finally:
        if process.returncode is None:
            os.killpg(process.pid, signal.SIGKILL)
        await process.communicate()
