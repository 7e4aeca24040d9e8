"""Where derived files are kept. Deleting any of them is safe."""

import os
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    return Path(os.environ.get("FORMULABEL_CACHE") or platformdirs.user_cache_dir("formulabel"))
