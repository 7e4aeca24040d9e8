import asyncio
import base64
import io
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import pytest
from PIL import Image

from engine.cache import cache_folder
from engine.facade import Engine
from engine.search import jobs
from engine.search.settings import SearchSettings
from tests.engine.search.samples import ESTIMATOR, TERM, latex_of, page
from tests.engine.vision.pictures import QUADRATIC, saved, typeset

PICTURE_PAGE = '<h1>Wobble index</h1><p>The wobble index is</p><p><img src="{}"></p>'


def engine_on(folder, runner=None, **options):
    return Engine(runner, search=SearchSettings(sources=("pages",), pages=folder, **options))


async def test_a_result_says_where_it_stands(tmp_path):
    (tmp_path / "week 1").mkdir()
    (tmp_path / "week 1/notes.htm").write_text(page(TERM, ESTIMATOR))
    (found,) = (await engine_on(tmp_path, pages_url="https://example.org/notes").formulas(TERM)).formulas
    assert (found.page, found.latex) == ("week 1/notes.htm", ESTIMATOR)
    assert found.link == "https://example.org/notes/week%201/notes.htm#top"


async def test_the_index_follows_the_folder(tmp_path):
    engine, file = engine_on(tmp_path), tmp_path / "deep/notes.html"
    file.parent.mkdir()
    assert latex_of(await engine.formulas("wobble")) == []
    for latex in ("w = a + b", "w = a + b + c"):
        file.write_text(page("wobble", latex))
        assert latex_of(await engine.formulas("wobble")) == [latex]
    file.unlink()
    assert latex_of(await engine.formulas("wobble")) == []


async def test_a_copy_of_a_page_outlives_its_original(tmp_path):
    for name in ("a.html", "b.html"):
        (tmp_path / name).write_text(page(TERM, ESTIMATOR))
    for name in ("a.html", "b.html"):
        assert [found.page for found in (await engine_on(tmp_path).formulas(TERM)).formulas] == [name]
        (tmp_path / name).unlink()


async def test_a_damaged_index_is_made_again(tmp_path, monkeypatch):
    (tmp_path / "a.html").write_text(page("wobble", "w = a + b"))
    await Engine().suggest("")
    monkeypatch.setenv("FORMULABEL_CACHE", str(tmp_path / ".cache"))
    await engine_on(tmp_path).formulas("wobble")
    (index,) = cache_folder().glob("pages-*.sqlite")
    index.write_bytes(b"rubbish" * 1000)
    assert latex_of(await engine_on(tmp_path).formulas("wobble")) == ["w = a + b"]


async def test_a_missing_folder_costs_only_its_own_results(tmp_path):
    results = await Engine(search=SearchSettings(pages=tmp_path / "gone")).formulas(TERM)
    assert results.formulas
    assert results.missing == ("The folder of pages could not be indexed: No such file or directory.",)


@pytest.mark.parametrize("term", ['wobble" OR "', "wobble* NEAR(", "'; DROP TABLE pages; --", "", "\ud800"])
async def test_a_term_is_never_a_query(tmp_path, term):
    (tmp_path / "a.html").write_text(page("speed", "v = a + b"))
    results = await engine_on(tmp_path).formulas(term)
    assert (results.formulas, results.missing) == ((), ())


@pytest.mark.parametrize("embedded", [False, True])
async def test_a_bare_picture_is_judged_and_shown(tmp_path, embedded):
    picture = saved(typeset(QUADRATIC))
    (tmp_path / "one.png").write_bytes(picture)
    source = f"data:image/png;base64,{base64.b64encode(picture).decode()}" if embedded else "one.png"
    (tmp_path / "a.html").write_text(PICTURE_PAGE.format(source))
    (found,) = (await engine_on(tmp_path).formulas("wobble index", "dark")).formulas
    assert found.image == (None if embedded else "one.png")
    assert max(Image.open(io.BytesIO(found.png)).getpixel((0, 0))) < 50


@pytest.mark.parametrize(
    "source", ["../outside.png", "%2e%2e/outside.png", "link.png", "plain.png", "none.png"]
)
async def test_only_formulas_inside_the_folder_are_shown(tmp_path, source):
    folder = tmp_path / "notes"
    folder.mkdir()
    (tmp_path / "outside.png").write_bytes(saved(typeset(QUADRATIC)))
    (folder / "link.png").symlink_to(tmp_path / "outside.png")
    (folder / "plain.png").write_bytes(saved(Image.radial_gradient("L")))
    (folder / "a.html").write_text(PICTURE_PAGE.format(source))
    assert not (await engine_on(folder).formulas("wobble index")).formulas


async def test_indexing_goes_on_after_the_deadline(tmp_path):
    class SlowAtFirst:
        def __init__(self):
            self.calls, self.indexed = 0, asyncio.Event()

        async def run(self, job, *arguments):
            if job is jobs.search_folder:
                self.calls += 1
                await (asyncio.Event().wait() if self.calls == 1 else asyncio.sleep(0))
                self.indexed.set()
            return job(*arguments)

    runner = SlowAtFirst()
    engine = engine_on(tmp_path, runner, deadline_seconds=0.01)
    assert (await engine.formulas(TERM)).missing == ("The folder of pages is still being indexed.",)
    await asyncio.wait_for(runner.indexed.wait(), 60)
    await engine.close()


def test_two_processes_can_index_one_folder_at_once(tmp_path):
    for number in range(2, 22):
        (tmp_path / f"{number}.html").write_text(page("wobble", f"w = a^{{{number}}} + b"))
    with ProcessPoolExecutor(2, get_context("spawn")) as workers:
        for job in [workers.submit(jobs.search_folder, (), "wobble", tmp_path, None) for _ in range(2)]:
            job.result()
    waiting = 1
    while waiting:
        found, waiting = jobs.search_folder((), "wobble", tmp_path, None)
    assert sorted(each.found.page for each in found) == sorted(path.name for path in tmp_path.iterdir())
