import os

import pytest


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    """Keeps compiled rules out of the user's cache."""
    os.environ.setdefault("RULERUN_CACHE", str(tmp_path_factory.mktemp("cache")))
