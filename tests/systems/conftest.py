from tests.commit.conftest import shelf  # noqa: F401
from tests.nightly.conftest import _own_settings, client, office, open_office  # noqa: F401
