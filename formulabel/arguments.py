"""The command line's grammar."""

import re
from argparse import Action, ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from engine.search.settings import SOURCES

_STARTS_WITH_MINUS = re.compile(r"-(?!-|h?$)")


def parse_arguments(words: Sequence[str]) -> Namespace:
    if list(words) in ([], ["help"]):
        words = ["--help"]
    # A leading space keeps argparse from taking a formula such as `-b/2a` for an option.
    return _parser().parse_args([f" {word}" if _STARTS_WITH_MINUS.match(word) else word for word in words])


class _ShowVersion(Action):
    def __call__(self, parser: ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version  # imported here, as it is slow to import

        print(parser.prog, version("formulabel"))
        parser.exit()


def _parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="formulabel",
        description="Name a formula and its parts.",
        epilog="Try: formulabel annotate 'x = (-b ± sqrt(b^2-4ac))/(2a)' --png reply.png",
    )
    parser.add_argument("--version", action=_ShowVersion, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str) -> ArgumentParser:
        return commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")

    annotate = command("annotate", "name a formula and its parts, from LaTeX, MathML or typed text")
    annotate.add_argument(
        "words", nargs="*", metavar="FORMULA", help="in quotes, or a file's name; without it, standard input"
    )
    annotate.add_argument("--file", type=Path, help="read the formula from this file")

    image = command("image", "find, judge, read and name the formulas in pictures")
    image.add_argument("paths", nargs="+", type=Path, metavar="FILE")

    formulas = command("formulas", "find the formulas for a term")
    formulas.add_argument("words", nargs="+", metavar="TERM")
    formulas.add_argument(
        "--source",
        action="append",
        dest="sources",
        choices=SOURCES,
        help="search here, instead of the configured sources; may be repeated",
    )
    formulas.add_argument("--pages", type=Path, metavar="FOLDER", help="search this folder of HTML pages")

    for answering in (annotate, image, formulas):
        answering.add_argument("--json", action="store_true", help="print JSON, as `batch` does")
        answering.add_argument(
            "--png", type=Path, metavar="OUT.png", help="save the picture; any more go to OUT-2.png and on"
        )
        answering.add_argument("--theme", choices=("light", "dark"), default="light", help="of the pictures")

    command("batch", "answer JSON requests, one on each line of standard input")
    command("chat", "talk to the bot in this terminal, with no token").add_argument(
        "--pictures",
        type=Path,
        metavar="FOLDER",
        help="save its pictures here, and not in a temporary folder",
    )
    command("serve", "run the bot on each platform that has a token")
    command("worker", "do the jobs that `serve` queues in Redis")
    return parser
