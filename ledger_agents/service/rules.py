"""The default rules, and the rules as YAML or as a JSON Schema, for front ends to show."""

from ledger_agents.rules_file.load import as_yaml, defaults, json_schema

__all__ = ["as_yaml", "defaults", "json_schema"]
