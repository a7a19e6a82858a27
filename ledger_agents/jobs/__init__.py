"""Work that nobody waits for: queued runs and the nightly schedule, on DBOS."""
