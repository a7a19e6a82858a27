"""Makes a scratch copy of a sample ledger and its statements."""

import shutil
import tempfile
from pathlib import Path

from ledger_agents.bundled import bundled
from ledger_agents.domain.statement import Source


def copy_sample(name: str) -> tuple[Path, list[Source]]:
    """Returns the copy's main file and its statements. A statement's folder names its account."""
    folder = Path(tempfile.mkdtemp(prefix="ledger-agents-demo-"), name)
    # copyfile: an installed package's files may be read-only.
    shutil.copytree(bundled("sample_ledgers") / name, folder, copy_function=shutil.copyfile)
    statements = folder / "statements"
    files = sorted(path.relative_to(statements) for path in statements.rglob("*") if path.is_file())
    sources = [Source(file.as_posix(), (statements / file).read_bytes(), ":".join(file.parent.parts)) for file in files]
    return folder / "main.beancount", sources
