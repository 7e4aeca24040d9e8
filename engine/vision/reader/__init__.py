"""Reads the formula in a picture. docs/reader.md has the design."""

from engine.vision.reader.reading import Reading, read_formulas

__all__ = ["Reading", "read_formulas"]
