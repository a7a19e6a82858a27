"""Runs a ledger's plugins, and refuses a ledger whose plugin cannot be imported."""

import re
import sys
from typing import Any

from beancount import loader

from ledger_agents.domain.errors import Refusal

_FAILURE = re.compile(r'Error (importing|applying plugin) "([^"]*)"')
_OWN_FILE = 'put it beside the main file, and add `option "insert_pythonpath" "TRUE"` there'


def run_plugins(entries: list[Any], errors: list[Any], options: Any) -> tuple[list[Any], list[Any]]:
    """Returns the entries and errors after all plugins, among which are Beancount's checks of balances."""
    if all(name.startswith("beancount.") for name, _ in options["plugin"]):
        entries, errors = _transformed(entries, errors, options)
    else:
        from ledger_agents import user_packages

        with user_packages.visible():
            entries, errors = _transformed(entries, errors, options)
    if failures := [said for error in errors if (said := _import_failure(error.message))]:
        # Unlike a finding, a refusal is said once, and leaves nothing blocked after the plugin is installed.
        raise Refusal("missing-plugin", f"{options['filename']}: " + "\n".join(dict.fromkeys(failures)))
    return entries, errors


def _transformed(entries: list[Any], errors: list[Any], options: Any) -> tuple[list[Any], list[Any]]:
    saved = list(sys.path)
    sys.path[:0] = options["pythonpath"]
    try:
        return loader.run_transformations(entries, errors, options, None)
    finally:
        sys.path[:] = saved


def _import_failure(message: object) -> str:
    """Returns the cause and the remedy if Beancount's message is about a failed import, and otherwise nothing."""
    if not (failure := _FAILURE.match(str(message))):
        return ""
    from ledger_agents.user_packages import explain_failed_import

    why = explain_failed_import(str(message), _OWN_FILE) or (failure[1] == "importing" and "Run bean-check to see why.")
    return f'The plugin "{failure[2]}" cannot be imported: {why}' if why else ""
