"""Fetches statements from SimpleFIN, Enable Banking or a user's command, and leaves them in the inbox as files.

Start with `fetch.py`. `provider.py` has the interface, `saved.py` the stored feeds, and `http.py` every request.
"""
