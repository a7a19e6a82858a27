"""The checks that a front end makes on its input, before it reads all of the input or starts a run."""

from ledger_agents.ledger.parse_proposal import MAX_TEXT_BYTES
from ledger_agents.ledger.parse_proposal import check_size as check_text_size
from ledger_agents.statements.limits import MAX_FILE_BYTES, check_size
from ledger_agents.statements.questions import check_one_accounts

__all__ = ["MAX_FILE_BYTES", "MAX_TEXT_BYTES", "check_one_accounts", "check_size", "check_text_size"]
