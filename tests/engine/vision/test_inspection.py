import io

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

from engine.errors import UnreadablePictureError
from engine.facade import Engine
from engine.vision.inspection import read_picture
from tests.engine.vision.pictures import QUADRATIC, photographed, recoloured, saved, typeset

DISPLAYS = [
    "a^2 + b^2 = c^2",
    "x = (-b plus.minus sqrt(b^2 - 4 a c)) / (2 a)",
    "integral_0^1 f(x) d x",
    "E = m c^2",
]
PROSE = "#lorem(22) Let $x = 2 y$ be given. #lorem(14)"
CODE = "```python\ndef area(r):\n    return pi * r ** 2\nx = area(2) + 1\n```"


def page(displays=DISPLAYS, *, faded=None, columns=1, pixels_per_em=16):
    """Fading a display leaves all else in place, so the difference between two pages shows where it is."""
    passages = [
        f"{PROSE}\n$ text(fill: #{'white' if number == faded else 'black'}, {maths}) $\n"
        + "#colbreak()" * (columns == 2 and number == 1)
        for number, maths in enumerate(displays)
    ]
    style = (
        '#set text(top-edge: "cap-height", bottom-edge: "baseline")\n#set math.equation(numbering: "(1)")\n'
    )
    markup = f"{style}== Worked examples\n{''.join(passages)}{PROSE}\n{CODE}"
    return typeset(
        markup, width=f"{260 * columns}pt", columns=columns, margin="15pt", pixels_per_em=pixels_per_em
    )


def true_box(number, **options):
    return Image.fromarray(np.asarray(page(**options)) != np.asarray(page(faded=number, **options))).getbbox()


async def inspect(image, **options):
    return await Engine().inspect(saved(image), **options)


def plain(formula):
    return formula.annotation.text.replace(" ", "")


@pytest.mark.parametrize(
    "picture",
    [
        typeset(QUADRATIC),
        typeset(QUADRATIC, pixels_per_em=18),
        typeset(QUADRATIC, pixels_per_em=400),
        recoloured(typeset(QUADRATIC), (219, 222, 225), (49, 51, 56)),
        photographed(ImageOps.expand(typeset(QUADRATIC, pixels_per_em=60), 120, 255), 4),
        ImageOps.expand(ImageOps.expand(typeset(QUADRATIC), 10, 255), 2, 0),
        typeset(f'#set math.equation(numbering: "(1)")\n{QUADRATIC}', width="250pt"),
    ],
    ids=["plain", "small", "huge", "dark", "photo", "framed", "numbered"],
)
async def test_a_formula_is_judged_read_and_named(picture):
    report = await inspect(picture)
    assert (report.meaningful, report.page) == (True, False)
    [formula] = report.formulas
    assert formula.annotation.labels[0].name == "Quadratic formula"


async def test_a_dark_desk_around_the_paper_is_not_taken_for_a_dark_theme():
    paper = ImageOps.expand(typeset(QUADRATIC, pixels_per_em=60), 100, 255)
    [formula] = (await inspect(photographed(ImageOps.expand(paper, 200, 40), 3))).formulas
    assert formula.annotation.labels[0].name == "Quadratic formula"


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("2\\. $5 x + 3 = 8$", "5x+3=8"),
        ("$2.5 x + 3 = 8$", "2.5x+3=8"),
        ("(a) $y = m x + b$", "y=mx+b"),
        ("$(2)(x + 1) = 8$", "(2)(x+1)=8"),
        ('$ E = m c^2 \\ "the energy of a body" $', "E=mc²"),
        ("$upright(v = u + a t)$", "v=u+at"),
    ],
)
async def test_a_list_mark_or_a_caption_is_no_part_of_the_formula(markup, text):
    [formula] = (await inspect(typeset(markup, pixels_per_em=32))).formulas
    assert plain(formula) == text


async def test_a_slip_is_read_as_it_stands():
    [formula] = (await inspect(typeset(QUADRATIC.replace("- 4", "+ 4")))).formulas
    assert "+4ac" in plain(formula)
    assert formula.annotation.labels[0].certainty == "resembles"


async def test_an_unsure_reading_claims_nothing():
    blurred = typeset(QUADRATIC, pixels_per_em=7).resize((210, 66), Image.Resampling.BICUBIC)
    [formula] = (await inspect(blurred)).formulas
    assert not formula.sure
    assert all(label.certainty != "is" for label in formula.annotation.labels)


async def test_a_formula_that_runs_off_the_page_is_not_trusted():
    top = true_box(1)[1]
    formulas = (await inspect(page().crop((0, top + 3, page().width, page().height)))).formulas
    assert [formula.sure for formula in formulas] == [False, True, True]


@pytest.mark.parametrize(
    ("maths", "reason"),
    [
        ("a^2 + 2 a b + b^2", "no relation sign"),
        ("sum_(i=1)^n x_i", "no relation sign"),
        ("k = 1", "too short"),
        ("y = " + " + ".join(f"{n} x" for n in range(2, 16)), "too long"),
        (
            " \\ ".join("+ ".join(f"{n + 9 * k} x^{k + 2}" for n in range(9)) for k in range(5)),
            "no relation sign",
        ),
        ("a = 2 b = 3 c = 4 d", "too many relation signs"),
        ("v = vec(1, 2, 3, 4, 5, 6, 7, 8)", "too tall"),
        ("s = cases(1 quad & x > 0, 0 & x = 0, -1 & x < 0)", "too many lines"),
    ],
)
async def test_maths_that_fails_a_condition_is_still_read(maths, reason):
    report = await inspect(typeset(f"$ {maths} $"))
    assert not report.meaningful
    assert report.reason.startswith(reason)
    [formula] = report.formulas
    assert formula.annotation.latex


async def test_a_plot_is_not_maths():
    plot = Image.new("RGB", (400, 300), "white")
    draw = ImageDraw.Draw(plot)
    draw.rectangle((30, 20, 380, 270), outline="black")
    draw.line([(x, 145 + 100 * np.sin(x / 30)) for x in range(30, 380)], "blue", 2)
    for tick in range(8):
        draw.text((25 + 50 * tick, 275), str(tick), "black")
    report = await inspect(plot)
    assert (report.meaningful, report.reason, report.formulas) == (False, "not maths", ())
    assert read_picture(saved(plot)) is None


async def test_a_blank_picture_and_a_bad_file_are_told_apart():
    assert "blank" in (await inspect(Image.new("L", (50, 50), 255))).reason
    with pytest.raises(UnreadablePictureError):
        await Engine().inspect(b"not a picture")


@pytest.mark.parametrize("dark", [False, True])
@pytest.mark.parametrize("options", [{}, {"columns": 2}, {"pixels_per_em": 34}], ids=["one", "two", "phone"])
async def test_a_page_gives_its_displays_in_reading_order(options, dark):
    picture = ImageOps.invert(page(**options)) if dark else page(**options)
    report = await inspect(picture)
    assert (report.page, report.meaningful) == (True, False)
    assert [formula.box for formula in report.formulas] == [
        pytest.approx(true_box(number, **options), abs=2) for number in range(len(DISPLAYS))
    ]
    assert [formula.meaningful for formula in report.formulas] == [True, True, False, True]


@pytest.mark.parametrize(("second", "count"), [("E &= m c^2 + p^2 / (2 m)", 2), ("&= x^2 + 2 x y + y^2", 1)])
async def test_stacked_lines_are_parted_unless_one_continues_another(second, count):
    markup = f"{PROSE}\n$ z &= (x + y)^2 \\ {second} $\n{PROSE}"
    assert len((await inspect(typeset(markup, width="260pt", margin="15pt"))).formulas) == count


@pytest.mark.parametrize(
    "display",
    [
        "x^2 + y^2 = 1 comma wide z = 2 x y",
        'a_n = 2 n wide "and" wide b_n = n^2',
        'A = mat(delim: "[", 1, 0, 0, 5; 2, 0, 4, 0; 0, 0, 0, 6; 3, 0, 0, 0)',
        "a_y = a_z = b_z = c_x = 0",
        "max_(x in E) sum_k x_k",
    ],
    ids=["apart", "linked", "numbers", "even pitch", "limits"],
)
async def test_a_display_is_boxed_whole(display):
    options = {"displays": [DISPLAYS[0], display]}
    assert [formula.box for formula in (await inspect(page(**options))).formulas] == [
        pytest.approx(true_box(number, **options), abs=2) for number in range(2)
    ]


@pytest.mark.parametrize("dark", [False, True])
async def test_a_display_in_a_panel_of_the_other_theme_is_found(dark):
    panel = f"#block(fill: luma(30), inset: 14pt, width: 100%, text(fill: white)[{QUADRATIC}])"
    picture = typeset(f"{PROSE * 2}\n{panel}\n{PROSE * 2}", width="260pt", margin="15pt", pixels_per_em=24)
    [formula] = (await inspect(ImageOps.invert(picture) if dark else picture)).formulas
    assert formula.annotation.labels[0].name == "Quadratic formula"


async def test_the_formulas_of_a_ruled_sheet_are_found_without_their_names():
    cells = f"[Right triangles], [$ {DISPLAYS[0]} $], [Roots of a quadratic], [{QUADRATIC}]"
    sheet = f"== Formula sheet\n#table(columns: 2, inset: 9pt, align: horizon, {cells})"
    formulas = (await inspect(typeset(sheet, width="260pt", margin="15pt", pixels_per_em=32))).formulas
    assert [plain(formula)[:2] for formula in formulas] == ["a²", "x="]


async def test_level_displays_in_two_columns_stay_apart():
    wide = "x = a_0 + a_1 t + a_2 t^2 + a_3 t^3 + a_4 t^4 + a_5 t^5 + a_6 t^6"
    column = f"{PROSE}\n{PROSE}\n$ {wide} $\n{PROSE}\n{PROSE}"
    picture = typeset(f"{column}\n#colbreak()\n{column}", width="500pt", columns=2, margin="15pt")
    assert len((await inspect(picture)).formulas) == 2


async def test_the_page_comes_back_boxed_only_with_a_theme():
    assert (await inspect(page())).png is None
    report = await inspect(page(), theme="light")
    boxed = np.asarray(Image.open(io.BytesIO(report.png))).astype(int)
    coloured = np.ptp(boxed, axis=2) > 60
    for left, top, right, _ in (formula.box for formula in report.formulas):
        assert coloured[top - 8 : top, left:right].any(axis=0).all()


async def test_a_page_without_displays_says_so():
    report = await inspect(page(displays=[]))
    assert (report.page, report.formulas, report.png) == (True, (), None)
    assert "no displayed formula" in report.reason


@pytest.mark.parametrize(
    "line",
    [
        "It follows from the theorem that $a^2 + b^2 = c^2$ in every such triangle.",
        "Solve $a^2 + b^2 = c^2$ for $a$.",
        "3\\. Solve $a^2 + b^2 = c^2$ for $a$.",
    ],
)
async def test_a_formula_in_a_snipped_line_is_read(line):
    report = await inspect(typeset(line))
    [formula] = report.formulas
    assert (report.meaningful, formula.meaningful) == (False, True)
    assert formula.annotation.labels[0].name == "Pythagorean theorem"


@pytest.mark.parametrize("words", ["It follows from the theorem that all is well.", "#lorem(30)", CODE])
async def test_words_and_code_hold_no_formula(words):
    assert (await inspect(typeset(words, width="250pt"))).formulas == ()


def test_a_bare_picture_is_read_without_labels():
    assert read_picture(saved(typeset("$ E = m c^2 $"))).meaningful
    assert read_picture(saved(page())) is None
