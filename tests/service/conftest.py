from contextlib import closing

import pytest

from ledger_agents.service.workspace import Workspace
from tests.service.helpers import Client


@pytest.fixture
def client(tmp_path):
    with closing(Workspace.open()) as workspace:
        yield Client(workspace, tmp_path)
