"""Runs the chosen command. What only some commands need is imported late, so that `annotate` starts fast."""

import asyncio
import os
import sys
from argparse import Namespace

from dotenv import load_dotenv

from engine.errors import CatalogueError, EngineError
from formulabel import terminal
from formulabel.assembly import open_engine
from formulabel.batch import run_batch
from formulabel.errors import UsageError
from formulabel.settings import Settings, read_settings

_FAILED, _MISUSED = 1, 2


def run_command(arguments: Namespace) -> int:
    """Returns the exit status."""
    try:
        return asyncio.run(_run(arguments, _settings()))
    except BrokenPipeError:
        # The reader has gone, as `head` does. This keeps Python from failing again as it flushes on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _FAILED
    except (UsageError, EngineError, OSError) as error:
        terminal.complain(error)
        return _MISUSED if isinstance(error, UsageError | CatalogueError) else _FAILED


def _settings() -> Settings:
    try:
        load_dotenv(".env", encoding="utf-8-sig")
    except UnicodeError:
        raise UsageError("save .env as UTF-8") from None
    return read_settings(os.environ)


async def _run(arguments: Namespace, settings: Settings) -> int:
    match arguments.command:
        case "serve" | "worker":
            from formulabel import service

            await (service.serve if arguments.command == "serve" else service.work)(settings)
        case "chat":
            from formulabel.chat import chat

            await chat(settings, arguments.pictures)
        case "batch":
            async with open_engine(settings) as engine:
                await run_batch(engine, sys.stdin.buffer, sys.stdout)
        case _:
            return await _answer_once(arguments, settings)
    return 0


async def _answer_once(arguments: Namespace, settings: Settings) -> int:
    output = terminal.Output(arguments.json, arguments.png, arguments.theme)
    async with open_engine(settings) as engine:
        match arguments.command:
            case "annotate":
                return (
                    0 if await terminal.annotate(engine, output, arguments.words, arguments.file) else _FAILED
                )
            case "formulas":
                term = " ".join(arguments.words).strip()
                await terminal.search(engine, output, term, arguments.sources, arguments.pages)
            case "image":
                return 0 if await terminal.inspect(engine, output, arguments.paths) else _FAILED
    return 0
