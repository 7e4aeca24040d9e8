"""The running bot under load, through the real chat libraries. Needs `latex`, `dvipng` and `redis-server`."""

import argparse
import asyncio
import itertools
import os
import sys
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable, Sequence
from functools import partial
from statistics import median, quantiles
from typing import TypeVar

import psutil

from benchmarks.rig import Person, Platforms, busy_cores, local_workers, loopback, redis_workers, serving
from benchmarks.traffic import Request, Traffic
from bot.text import plain
from bot.wording.errors import describe_error
from engine.errors import BusyError, JobFailedError
from engine.facade import Engine
from engine.runner import Runner
from tests.formulabel.processes import pointing_at
from tests.loopback.scene import Question

Item = TypeVar("Item")

AT_ONCE = 24
DISCORD_PATIENCE = 3
APOLOGIES = [plain(describe_error(error)) for error in (BusyError(), JobFailedError(), RuntimeError())]


async def per_second(items: Sequence[Item], do: Callable[[Item], Awaitable[object]]) -> float:
    """Keep `AT_ONCE` items in hand until all are done."""
    waiting = iter(items)

    async def keep_going() -> None:
        for item in waiting:
            await do(item)

    started = time.perf_counter()
    await asyncio.gather(*(keep_going() for _ in range(AT_ONCE)))
    return len(items) / (time.perf_counter() - started)


def acknowledgements(platforms: Platforms, asked: Iterable[tuple[Person, Question]]) -> str:
    delays = [
        question.acknowledged_after for person, question in asked if person.platform is platforms.discord
    ]
    late = sum(delay is None or delay > DISCORD_PATIENCE for delay in delays)
    slowest = max(delay or 0 for delay in delays)
    return f"Discord: {late} of {len(delays)} not acknowledged in 3 s; the slowest took {slowest:.2f} s"


async def soak(scale: float) -> None:
    """10,000 mixed requests from 500 users. 2% of the calls fail, workers are killed, the gateway drops."""
    traffic = Traffic()
    requests = traffic.mixed(round(10_000 * scale))
    asked: list[tuple[Person, Question]] = []
    faults: Counter[str] = Counter()
    async with loopback(fault_rate=0.02) as platforms, serving(platforms) as bot:
        people = itertools.cycle(platforms.people(500))

        async def ask(request: Request) -> None:
            person = next(people)
            asked.append((person, question := person.ask(request)))
            step = len(asked) / (len(requests) // 100)
            if step % 10 == 0:
                print(f"  after {len(asked)}: {memory(bot)}")
            elif step % 10 == 1:
                traffic.random.choice(bot.children()).kill()
                faults["killed workers"] += 1
            elif step % 30 == 15:
                platforms.discord.gateway.drop()
                faults["dropped gateways"] += 1
            await asyncio.gather(question.answered(), return_exceptions=True)

        rate = await per_second(requests, ask)
        await asyncio.sleep(2)  # for any second answer
        faults["429s"] = platforms.discord.counts["429"] + platforms.telegram.counts["429"]
        violations = [*platforms.discord.violations, *platforms.telegram.violations]
    answers = Counter(question.answers for _, question in asked)
    sorry = sum(any(apology in question.said for apology in APOLOGIES) for _, question in asked)
    print(f"  {rate:.0f} requests a second, through {dict(faults)} and about as many 5xx")
    print(f"  requests by their number of answers: {dict(answers)}; apologies: {sorry}")
    print(f"  broken limits: {violations}; {acknowledgements(platforms, asked)}")


def memory(bot: psutil.Process) -> str:
    main, *workers = (process.memory_info().rss >> 20 for process in (bot, *bot.children()))
    return f"main process {main} MB, workers {workers} MB"


async def replies_per_second(platforms: Platforms, formulas: Sequence[str]) -> float:
    people = itertools.cycle(platforms.people(500))
    pictures = 0

    async def ask(formula: str) -> None:
        nonlocal pictures
        question = next(people).ask(Request("annotate", formula))
        await question.until(lambda: question.answers or question.pictures)
        pictures += bool(question.pictures)

    await per_second(formulas[:AT_ONCE], ask)
    rate = await per_second(formulas[AT_ONCE:], ask)
    print(f"    {rate:.1f} replies a second; {pictures} of {len(formulas)} had a picture")
    return rate


async def rate(scale: float) -> None:
    """Replies a second, beside a bot that only draws with TeX. No formula comes twice, so none is cached."""
    traffic = Traffic()
    formulas = [traffic.formula() for _ in range(AT_ONCE + round(2000 * scale))]
    async with loopback() as platforms, serving(platforms):
        print("  Formulabel, which labels and draws")
        ours = await replies_per_second(platforms, formulas)
    async with loopback() as platforms:
        environment = os.environ | pointing_at(platforms.discord, platforms.telegram)
        peer = await asyncio.create_subprocess_exec(
            sys.executable, "-m", "benchmarks.tex_bot", env=environment
        )
        try:
            await platforms.connected()
            print("  latex + dvipng")
            theirs = await replies_per_second(platforms, formulas[: AT_ONCE + round(400 * scale)])
        finally:
            peer.kill()
            await peer.wait()
    print(f"  {ours / theirs:.1f} times as many")


async def workers(scale: float) -> None:
    """Engine jobs a second with one worker and with two, by turns: in one process tree, then behind Redis."""
    traffic = Traffic()
    formulas = [f"${traffic.formula()}$" for _ in range(round(200 * scale))]
    for start in (local_workers, redis_workers):
        async with start(1) as one, start(2) as two:
            rates: dict[Runner, list[float]] = {one: [], two: []}
            for runner in (one, two) * 10:
                annotate = partial(Engine(runner).annotate, theme="light")
                rates[runner].append(await per_second(formulas, annotate))
        # The first round fills what each worker builds on demand.
        single, double = (median(rates[runner][1:]) for runner in (one, two))
        # Each round is set against its neighbour, as a shared machine's speed drifts.
        gains = sorted(fast / slow for slow, fast in zip(rates[one][1:], rates[two][1:], strict=True))
        print(f"  {start.__name__}: one {single:.0f}, two {double:.0f}", end="; ")
        print(f"{median(gains):.2f} times, from {gains[0]:.2f} to {gains[-1]:.2f} by round")


async def flood(scale: float) -> None:
    """The delays of ten mixed requests a second, while one user floods with the largest pictures."""
    traffic = Traffic()
    requests = traffic.mixed(round(400 * scale))
    largest = Request("annotate", picture=traffic.photo(9200, 6900, grain=21))
    assert largest.picture
    print(f"  the flood is of a JPEG with 63 megapixels and {len(largest.picture) / 2**20:.1f} MB")
    calm = await delay_beside(requests)
    for place, platform in enumerate(("Discord", "Telegram")):
        print(f"  flooded on {platform}: {await delay_beside(requests, largest, place) / calm:.2f} times")


async def delay_beside(requests: Sequence[Request], flood: Request | None = None, flooder: int = 0) -> float:
    """The requests' 95th percentile, on a fresh bot so that they find nothing cached."""
    async with loopback() as platforms, serving(platforms):
        people = platforms.people(502)
        asked: list[tuple[Person, Question]] = []
        floods = [asyncio.create_task(keep_asking(people[flooder], flood, asked)) for _ in range(10) if flood]
        delays = await asyncio.gather(
            *(
                ask_later(number / 10, person, request, asked)
                for number, (person, request) in enumerate(zip(itertools.cycle(people[2:]), requests))
            )
        )
        for task in floods:
            task.cancel()
        await asyncio.sleep(DISCORD_PATIENCE)
        slow = quantiles(delays, n=20)[-1]
        answered = sum(question.answers for person, question in asked if person in people[:2])
        print(f"    {answered} large pictures answered. {acknowledgements(platforms, asked)}")
        print(f"    the others' median {1000 * median(delays):.0f} ms, 95th percentile {1000 * slow:.0f} ms")
        return slow


async def keep_asking(person: Person, request: Request, asked: list[tuple[Person, Question]]) -> None:
    while True:
        await ask_later(0, person, request, asked)


async def ask_later(
    seconds: float, person: Person, request: Request, asked: list[tuple[Person, Question]]
) -> float:
    await asyncio.sleep(seconds)
    asked.append((person, question := person.ask(request)))
    await question.answered(patience=300)
    return time.monotonic() - question.asked_at


def main() -> None:
    parts = {part.__name__: part for part in (soak, rate, workers, flood)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts, action="append")
    parser.add_argument("--scale", type=float, default=1, help="the share of the full size to run")
    arguments = parser.parse_args()
    for name in arguments.only or parts:
        print(f"{name}: {parts[name].__doc__} ({busy_cores()})")
        asyncio.run(parts[name](arguments.scale))


if __name__ == "__main__":
    main()
