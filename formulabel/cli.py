"""The `formulabel` command."""

import argparse
import asyncio
import sys

from engine.facade import Engine
from formulabel.batch import run_batch


async def _batch() -> None:
    engine = Engine()
    try:
        await run_batch(engine, sys.stdin.buffer, sys.stdout)
    finally:
        await engine.close()


def main() -> None:
    parser = argparse.ArgumentParser(prog="formulabel")
    parser.add_subparsers(required=True).add_parser("batch", help="answer JSON requests, one a line")
    parser.parse_args()
    asyncio.run(_batch())
