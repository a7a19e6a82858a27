from contextlib import closing

import pytest

from tests.months.helpers import Office


@pytest.fixture(scope="module")
def office(tmp_path_factory):
    with closing(Office(tmp_path_factory.mktemp("office"))) as office:
        yield office
