"""Every feature through every interface, on fresh inputs of growing size: time and peak memory (Linux)."""

import argparse
import asyncio
import json
import os
import re
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable, Collection, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median

import psutil

from benchmarks.rig import Person, busy_cores, loopback, serving
from benchmarks.traffic import Request, Traffic, saved
from engine.notation.latex import read_latex
from engine.notation.write_mathml import write_mathml
from engine.notation.write_text import write_text
from tests.formulabel.processes import read_until, running
from tests.loopback.scene import File, Question

# An interface answers a request, and gives the seconds that took and its largest process's peak megabytes.
Interface = Callable[[Request], Awaitable[tuple[float, int]]]
# What a user does in a chat.
Act = Callable[[], Question]

_COLD_RUN = """
import pathlib, sys
from formulabel.cli import main
status = main()
print(pathlib.Path("/proc/self/status").read_text())
sys.exit(status)
"""


def features(traffic: Traffic) -> dict[str, Callable[[], Request]]:
    polynomial = traffic.polynomial

    def content_mathml(terms: int) -> str:
        term = "<apply><times/><cn>{}</cn><apply><power/><ci>x</ci><cn>{}</cn></apply></apply>"
        summands = "".join(term.format(traffic.random.randint(2, 99), power) for power in range(terms, 0, -1))
        return f"<math><apply><eq/><ci>y</ci><apply><plus/>{summands}</apply></apply></math>"

    def text(make: Callable[[], str]) -> Callable[[], Request]:
        return lambda: Request("annotate", make())

    def picture(make: Callable[[], bytes]) -> Callable[[], Request]:
        return lambda: Request("annotate", picture=make())

    return {
        "LaTeX, a known formula": text(traffic.formula),
        "LaTeX, 10 known formulas": text(lambda: " and ".join(f"${traffic.formula()}$" for _ in range(10))),
        "LaTeX, 4 terms": text(lambda: polynomial(4)),
        "LaTeX, 40 terms": text(lambda: polynomial(40)),
        "LaTeX, 200 terms": text(lambda: polynomial(200)),
        "Typed, 4 terms": text(lambda: write_text(read_latex(polynomial(4)))),
        "Typed, 40 terms": text(lambda: write_text(read_latex(polynomial(40)))),
        "Presentation MathML, 4 terms": text(lambda: write_mathml(read_latex(polynomial(4)))),
        "Presentation MathML, 40 terms": text(lambda: write_mathml(read_latex(polynomial(40)))),
        "Content MathML, 4 terms": text(lambda: content_mathml(4)),
        "Content MathML, 40 terms": text(lambda: content_mathml(40)),
        "Snip, 4 terms": picture(lambda: traffic.snip(polynomial(4))),
        "Snip, 40 terms": picture(lambda: traffic.snip(polynomial(40))),
        "Page, 3 formulas": picture(lambda: saved(traffic.page(3))),
        "Page, 30 formulas": picture(lambda: saved(traffic.page(30))),
        "Photo, 12 megapixels": picture(lambda: traffic.photo(4000, 3000)),
        "Photo, 63 megapixels": picture(lambda: traffic.photo(9200, 6900)),
        "Search, a name": lambda: Request("formulas", traffic.term()),
        "Search, 10 names": lambda: Request("formulas", " ".join(traffic.term() for _ in range(10))[:200]),
    }


def chat_features(traffic: Traffic) -> dict[str, Callable[[Person], Awaitable[Act]]]:
    """Each prepares what is then timed."""

    async def command(name: str, person: Person) -> Act:
        return partial(person.ask, Request(name))

    async def send(make: Callable[[], list[File]], person: Person) -> Act:
        return partial(person.platform.say, person.user, person.platform.direct(person.user), files=make())

    async def button(label: str, make: Callable[[], Request], person: Person) -> Act:
        while True:
            asked = await person.ask(make()).answered()
            if any(label in shown for shown in asked.buttons):
                return partial(person.platform.press, person.user, asked, label)

    async def suggestions(person: Person) -> Act:
        return partial(person.platform.complete, person.user, traffic.term()[:6])

    def text_file() -> list[File]:
        return [File("message.txt", write_mathml(read_latex(traffic.polynomial(200))).encode())]

    def album() -> list[File]:
        return [File("snip.png", traffic.snip()) for _ in range(10)]

    return {
        "`/help`": partial(command, "help"),
        "`/settings`": partial(command, "settings"),
        "Suggestions": suggestions,
        "Explain": partial(button, "Explain", lambda: Request("annotate", traffic.formula())),
        "Copy MathML": partial(button, "MathML", lambda: Request("annotate", traffic.formula())),
        "More results": partial(button, "More results", lambda: Request("formulas", traffic.term())),
        "A file of MathML, 200 terms": partial(send, text_file),
        "10 snips at once": partial(send, album),
    }


def peak_megabytes(status: str) -> int:
    return int(re.findall(r"VmHWM:\s*(\d+)", status)[-1]) >> 10


async def measured(process: psutil.Process, answer: Callable[[], Awaitable[object]]) -> tuple[float, int]:
    folders = [Path(f"/proc/{each.pid}") for each in (process, *process.children())]
    for folder in folders:
        (folder / "clear_refs").write_text("5")  # resets the peak
    started = time.perf_counter()
    await answer()
    seconds = time.perf_counter() - started
    return seconds, max(peak_megabytes((folder / "status").read_text()) for folder in folders)


@dataclass(frozen=True)
class Terminal:
    folder: Path

    def subject(self, request: Request) -> str:
        if not request.picture:
            return request.text
        (path := self.folder / "picture.png").write_bytes(request.picture)
        return str(path)

    async def cold(self, request: Request) -> tuple[float, int]:
        words = ("image" if request.picture else request.command, self.subject(request), "--png", "out.png")
        started = time.perf_counter()
        # Without bytecode, each start would compile every library anew, as no installed program does.
        environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
        process = await asyncio.create_subprocess_exec(
            sys.executable,
            "-c",
            _COLD_RUN,
            *words,
            cwd=self.folder,
            env=environment,
            stdout=asyncio.subprocess.PIPE,
        )
        output, _ = await process.communicate()
        assert process.returncode == 0, words
        return time.perf_counter() - started, peak_megabytes(output.decode())

    async def batch(self, process: asyncio.subprocess.Process, request: Request) -> tuple[float, int]:
        operation = "image" if request.picture else request.command
        key = {"annotate": "input", "image": "path", "formulas": "term"}[operation]
        line = json.dumps({"op": operation, key: self.subject(request), "png": "out.png"})
        return await self._converse(process, line, "}\n")

    async def chat(self, process: asyncio.subprocess.Process, request: Request) -> tuple[float, int]:
        return await self._converse(process, f"/{request.command} {self.subject(request)}", "Delete")

    async def _converse(self, process: asyncio.subprocess.Process, line: str, end: str) -> tuple[float, int]:
        assert process.stdin
        process.stdin.write(f"{line}\n".encode())
        return await measured(psutil.Process(process.pid), partial(read_until, process, end))


async def through(person: Person, bot: psutil.Process, request: Request) -> tuple[float, int]:
    return await measured(bot, partial(answered, partial(person.ask, request)))


async def answered(act: Act) -> None:
    await act().answered()


async def run(repeats: int) -> None:
    async with AsyncExitStack() as stack:
        terminal = Terminal(Path(stack.enter_context(tempfile.TemporaryDirectory())))
        platforms = await stack.enter_async_context(loopback())
        bot = await stack.enter_async_context(serving(platforms))
        batch = await stack.enter_async_context(running("batch", terminal.folder))
        chat = await stack.enter_async_context(running("chat", terminal.folder, TMPDIR=str(terminal.folder)))
        on_discord, on_telegram = platforms.people(2)
        interfaces: dict[str, Interface] = {
            "Command, cold": terminal.cold,
            "`batch`": partial(terminal.batch, batch),
            "`chat`": partial(terminal.chat, chat),
            "Discord": partial(through, on_discord, bot),
            "Telegram": partial(through, on_telegram, bot),
        }
        traffic = Traffic()
        for interface in interfaces.values():
            await interface(Request("annotate", picture=traffic.snip()))
            await interface(Request("formulas", traffic.term()))
        print_heading("Input", interfaces)
        for name, make in features(traffic).items():
            print_row(
                name, [[await interface(make()) for _ in range(repeats)] for interface in interfaces.values()]
            )
        print_heading("In chats only", ("Discord", "Telegram"))
        for name, prepare in chat_features(traffic).items():
            print_row(
                name,
                [
                    [await measured(bot, partial(answered, await prepare(person))) for _ in range(repeats)]
                    for person in (on_discord, on_telegram)
                ],
            )


def print_heading(title: str, columns: Collection[str]) -> None:
    print(f"\n| {title} | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")


def print_row(name: str, cells: Sequence[Sequence[tuple[float, int]]]) -> None:
    written = (
        f"{1000 * median(seconds for seconds, _ in cell):.0f} ms, {max(peak for _, peak in cell)} MB"
        for cell in cells
    )
    print(f"| {name} | {' | '.join(written)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3, help="fresh inputs for each cell")
    arguments = parser.parse_args()
    print(busy_cores())
    asyncio.run(run(arguments.repeats))


if __name__ == "__main__":
    main()
