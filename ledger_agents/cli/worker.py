"""`worker`: runs the schedule and the queue, with no web server."""

import signal
import threading

from ledger_agents.cli.common import open_workspace

_SIGNAL_POLL_SECONDS = 1  # Windows delivers no signal during an endless wait


def worker() -> None:
    """Run nights on their schedule, and queued runs, until stopped. Start several to split the work."""
    import logging

    from ledger_agents.jobs.jobs import Jobs, log

    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    log.addHandler(handler)
    log.setLevel(logging.INFO)

    workspace, stopping = open_workspace(), threading.Event()
    jobs = Jobs(workspace)
    for number in signal.SIGINT, signal.SIGTERM:
        signal.signal(number, lambda *_: stopping.set())
    jobs.start()
    while not stopping.wait(_SIGNAL_POLL_SECONDS):
        pass
    log.info("Stopping, once the job in hand has ended.")
    jobs.stop()
    workspace.close()
