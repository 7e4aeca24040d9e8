"""Loads what the readers know, which is kept in TOML files beside them."""

import tomllib
from pathlib import Path
from typing import Any


def load_data(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))
