from contextlib import closing

import pytest

from ledger_agents.service.workspace import Workspace
from tests.investments.helpers import Investor


@pytest.fixture
def investor(tmp_path):
    with closing(Workspace.open()) as workspace:
        yield Investor(workspace, tmp_path)
