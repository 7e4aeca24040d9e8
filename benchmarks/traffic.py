"""Fresh things to send to the bot, made from a seed."""

import io
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from random import Random

import numpy as np
import typst
from PIL import Image

from engine.catalogue.loader import catalogue_files, load_concepts
from engine.notation.latex import read_latex
from engine.notation.write_latex import write_latex
from engine.notation.write_mathml import write_mathml
from engine.notation.write_text import write_text
from engine.render.formula import draw_formula


@dataclass(frozen=True)
class Request:
    command: str
    text: str = ""
    picture: bytes | None = None


class Traffic:
    """The formulas are the catalogue's forms. None comes twice until all have come."""

    def __init__(self, seed: int = 0) -> None:
        self.random = Random(seed)
        self._concepts = load_concepts(catalogue_files())
        self._formulas = self._shuffled_forms()

    def formula(self) -> str:
        return next(self._formulas)

    def polynomial(self, terms: int) -> str:
        return "y=" + "+".join(f"{self.random.randint(2, 99)}x^{{{power}}}" for power in range(terms, 0, -1))

    def term(self) -> str:
        return self.random.choice(self._concepts).name

    def snip(self, latex: str | None = None) -> bytes:
        return draw_formula(read_latex(latex or self.formula()), (), "light")

    def page(self, formulas: int, pixels_per_inch: int = 120) -> Image.Image:
        """Prose with displayed formulas."""
        body = "".join(
            f"#lorem({self.random.randint(15, 30)}) "
            f"$ y = (x^{self.random.randint(2, 9)} + {self.random.randint(2, 99)}) / sqrt(a + b x) $ "
            for _ in range(formulas)
        )
        source = f"#set page(width: 16cm, height: auto, margin: 1cm)\n{body}#lorem(30)"
        png = typst.compile(source.encode(), format="png", ppi=pixels_per_inch, ignore_system_fonts=True)
        assert isinstance(png, bytes)
        return Image.open(io.BytesIO(png)).convert("RGB")

    def photo(self, width: int, height: int, grain: int = 6) -> bytes:
        """A grainy JPEG of a page."""
        page = np.asarray(self.page(4, 200).convert("L").resize((width, height))) // 4 * 3
        noise = np.random.default_rng(self.random.getrandbits(32)).integers(0, grain, page.shape, np.uint8)
        return saved(Image.fromarray(page + noise).convert("RGB"), "JPEG")

    def mixed(self, count: int) -> list[Request]:
        """Mostly formulas, in three notations. The weights are percentages."""
        pages = [saved(self.page(4)) for _ in range(5)]
        snips = [self.snip() for _ in range(50)]
        makers: dict[Callable[[], Request], int] = {
            lambda: Request("annotate", self.formula()): 50,
            lambda: Request("annotate", write_text(read_latex(self.formula()))): 15,
            lambda: Request("annotate", write_mathml(read_latex(self.formula()))[:4000]): 5,
            lambda: Request("formulas", self.term()): 12,
            lambda: Request("annotate", picture=self.random.choice(snips)): 10,
            lambda: Request("annotate", picture=self.random.choice(pages)): 2,
            lambda: Request("help"): 3,
            lambda: Request("annotate", "could someone help me with my homework"): 3,
        }
        return [make() for make in self.random.choices(list(makers), list(makers.values()), k=count)]

    def _shuffled_forms(self) -> Iterator[str]:
        forms = sorted({form for concept in self._concepts for form in concept.forms})
        while True:
            self.random.shuffle(forms)
            # Written out again, so that plain TeX knows every macro.
            yield from (write_latex(read_latex(form)) for form in forms)


def saved(image: Image.Image, kind: str = "PNG") -> bytes:
    file = io.BytesIO()
    image.save(file, kind, quality=92)
    return file.getvalue()
