"""The MCP server, through which an AI assistant reads a ledger and proposes to it. Start with `tools.py`."""
