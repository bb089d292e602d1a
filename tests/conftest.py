import os

import pytest

from rulerun.engine.native.cache import FOLDER_VARIABLE


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    """Keeps compiled rules out of the user's cache."""
    os.environ.setdefault(FOLDER_VARIABLE, str(tmp_path_factory.mktemp("cache")))
