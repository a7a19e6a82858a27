"""The review pages: Jinja templates rendered on the server, and scripts that send decisions to the HTTP API.

Start with `pages.py`. The review page's script starts at `static/js/review/main.js`.
"""
