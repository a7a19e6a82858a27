"""Finds the state folder without the settings, whose import would hold up the start of a load."""

import os
from pathlib import Path

from platformdirs import user_data_path


def state_folder() -> Path:
    return Path(os.environ.get("LEDGER_AGENTS_HOME") or user_data_path("ledger-agents", appauthor=False))
