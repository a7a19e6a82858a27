from contextlib import closing

import pytest

from ledger_agents.service.workspace import Workspace
from tests.service.helpers import Desk


@pytest.fixture
def desk(tmp_path):
    with closing(Workspace.open()) as workspace:
        yield Desk(workspace, tmp_path)
