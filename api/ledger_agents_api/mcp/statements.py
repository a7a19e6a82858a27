"""Lists and reads the statement files that an assistant may hand in, which are those of one folder."""

import os
from pathlib import Path

from ledger_agents.domain.errors import NotFound, Refusal
from ledger_agents.service.inputs import check_size


def files_in(folder: Path) -> dict[str, Path]:
    """Returns the folder's files by relative name. Links and hidden files are left out, so nothing else is reached."""
    found = {}
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        for path in (Path(parent, name) for name in names if not name.startswith(".")):
            if path.is_file() and not path.is_symlink():
                found[path.relative_to(folder).as_posix()] = path
    return dict(sorted(found.items()))


def content_of(folder: Path, name: str) -> bytes:
    path = files_in(folder).get(name)
    if path is None:
        raise NotFound("no-file", f"{folder} has no statement {name!r}. `list_statements` gives the names.")
    try:
        check_size(name, path.stat().st_size)
        return path.read_bytes()
    except OSError as error:
        raise Refusal("no-file", f"{name} cannot be read: {error.strerror}.") from None
