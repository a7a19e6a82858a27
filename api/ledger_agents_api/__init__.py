"""The HTTP API (`routes`), the review pages (`web`) and the MCP server (`mcp`). All three call the service.

Start with `app.py`. A route's docstring and a body's class name are part of the OpenAPI document.
"""
