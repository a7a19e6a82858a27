"""Background work on DBOS: queued runs and scheduled nights.

Start with `jobs.py`, which the server and `ledger-agents worker` use. `workflows.py` has the jobs themselves.
"""
