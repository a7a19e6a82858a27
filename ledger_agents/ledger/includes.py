"""Finds the files that an `include` names, on disk or in a draft."""

import glob
import os
from collections.abc import Collection, Sequence
from fnmatch import fnmatch
from pathlib import PurePath


def on_disk(pattern: str) -> set[str]:
    return {os.path.normpath(path) for path in glob.glob(pattern, recursive=True)}


def covers(pattern: str, path: str) -> bool:
    """Whether `glob` would find `path` if it existed."""
    return _covers(PurePath(os.path.normpath(pattern)).parts, PurePath(path).parts)


def _covers(pattern: Sequence[str], path: Sequence[str]) -> bool:
    if not pattern or not path:
        return not pattern and not path
    if path[0].startswith(".") and not pattern[0].startswith("."):  # wildcards skip hidden names
        return pattern[0] == "**" and _covers(pattern[1:], path)
    if pattern[0] == "**":
        return _covers(pattern[1:], path) or _covers(pattern, path[1:]) or len(pattern) == len(path) == 1
    return fnmatch(path[0], pattern[0]) and _covers(pattern[1:], path[1:])


def expand(pattern: str, drafted: Collection[str]) -> list[str]:
    """Returns the files on disk and in the draft that the pattern names."""
    if glob.escape(pattern) == pattern:  # one lookup, since a ledger may name thousands of files
        path = os.path.normpath(pattern)
        return [path] if path in drafted or os.path.lexists(pattern) else []
    return sorted(on_disk(pattern) | {path for path in drafted if covers(pattern, path)})
