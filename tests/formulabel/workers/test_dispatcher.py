import asyncio
import io
import time

import pytest
from PIL import Image

from engine.errors import BusyError
from engine.facade import Engine
from engine.runner import InlineRunner
from formulabel.workers.dispatcher import Dispatcher
from formulabel.workers.lanes import QUICK, SLOW, lane_for
from formulabel.workers.pool import JobLimits, WorkerPool


def blank(width, height, kind):
    file = io.BytesIO()
    Image.new("1" if kind == "PNG" else "L", (width, height)).save(file, kind)
    return file.getvalue()


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "GIF"])
def test_a_small_file_with_many_pixels_takes_the_slow_lane(kind):
    assert lane_for(((), blank(3000, 3000, kind))) is SLOW
    assert lane_for(((), blank(1170, 2532, kind))) is QUICK


async def test_a_flood_of_large_files_is_turned_away_while_small_jobs_go_on():
    large = bytes(2_000_000)
    async with WorkerPool(1, JobLimits(seconds=60, megabytes=512)) as slow:
        dispatcher = Dispatcher({QUICK: InlineRunner(), SLOW: slow})
        blocker = asyncio.create_task(slow.run(time.sleep, 60))
        flood = [asyncio.create_task(dispatcher.run(len, large)) for _ in range(SLOW.capacity)]
        await asyncio.sleep(0)
        with pytest.raises(BusyError):
            await dispatcher.run(len, large)
        assert await dispatcher.run(len, b"small") == 5
        for task in (blocker, *flood):
            task.cancel()
        await asyncio.wait(flood)
        assert dispatcher.load[SLOW] == 0


async def test_a_repeated_question_is_answered_from_the_cache():
    engine = Engine(Dispatcher({QUICK: InlineRunner()}))
    first = await engine.annotate("E = mc^2", "light")
    assert await engine.annotate("E = mc^2", "light") is first
    assert (await engine.annotate("E = mc^2", "dark"))[0].png != first[0].png
