"""Shows the part of a PDF's page on which a proposal's line is printed."""

from ledger_agents.domain.errors import NotFound
from ledger_agents.service.review import find
from ledger_agents.service.workspace import Ledger
from ledger_agents.store import files


def printed_line(ledger: Ledger, proposal: str) -> bytes:
    """Returns a PNG of the page around the proposal's first line that came from a PDF or an image."""
    from ledger_agents.statements.pdf.extract import excerpt_of

    for line in find(ledger, proposal).proposal.lines:
        if line.place and (data := files.content(ledger.store, line.place.source)):
            return excerpt_of("The statement", data, line.place)
    raise NotFound("no-page", f"Proposal {proposal} has no line from a PDF that was kept.")
