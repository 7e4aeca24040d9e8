"""The colours of pictures, as `#rrggbb`."""

from dataclasses import dataclass

from engine.values import Theme


@dataclass(frozen=True)
class Palette:
    """A number is written in the colour of the `paper`, on a disc of its mark's colour."""

    paper: str
    ink: str
    faint: str
    slip: str
    marks: tuple[str, ...]

    def mark(self, number: int) -> str:
        return self.marks[(number - 1) % len(self.marks)]


# The hues are Okabe and Ito's and Paul Tol's, which stay apart under colour blindness, shifted to a
# contrast of at least 4.5 with the paper. Colour is never the only cue: marks have numbers, slips dashes.
PALETTES: dict[Theme, Palette] = {
    "light": Palette(
        paper="#ffffff",
        ink="#111111",
        faint="#666666",
        slip="#cc1122",
        marks=("#0072b2", "#b85c00", "#007d5c", "#aa4499", "#332288", "#7a7000"),
    ),
    "dark": Palette(
        paper="#1e1f22",
        ink="#f2f3f5",
        faint="#a0a4ab",
        slip="#ff6670",
        marks=("#56b4e9", "#e69f00", "#3fc9a0", "#e08fc0", "#b0a8ff", "#f0e442"),
    ),
}
