"""Finds the data folders, which are at the top of a checkout, and inside the package in a wheel."""

from pathlib import Path
from typing import Literal

_PACKAGE = Path(__file__).parent


def bundled(name: Literal["alembic", "rules", "sample_ledgers"]) -> Path:
    in_wheel = _PACKAGE / "_bundled" / name
    return in_wheel if in_wheel.is_dir() else _PACKAGE.parent / name
