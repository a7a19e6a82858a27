"""The operations that every front end calls, and the JSON documents that they return.

Start at `reconcile.py`. An operation that changes anything is a run (`run.py`): it takes the ledger's lock, sends a
person's request to the agents, and stores their result in the queue (`queue.py`).
"""
