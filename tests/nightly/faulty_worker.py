"""A worker that sends itself a signal in the middle of its first commit.

python -m tests.nightly.faulty_worker SIGKILL|SIGSTOP before|after
"""

import os
import signal
import sys

from ledger_agents.cli.startup import main
from ledger_agents.commit.swap import Swap

if __name__ == "__main__":
    (name, moment), publish = sys.argv[1:], Swap.publish

    def faulty_publish(swap, **options):
        Swap.publish = publish
        if moment == "after":
            publish(swap, **options)
        os.kill(os.getpid(), signal.Signals[name])
        if moment == "before":
            publish(swap, **options)

    Swap.publish = faulty_publish
    sys.argv[1:] = ["worker"]
    main()
