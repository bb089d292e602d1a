import os
import signal

import pytest


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    """Keeps compiled rules out of the user's cache."""
    os.environ.setdefault("RULERUN_CACHE", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture(scope="session", autouse=True)
def _signals_as_at_a_terminal():
    """A shell ignores SIGINT in what it starts in the background, and `nohup` ignores SIGHUP.

    The tests that send these signals, and the programs that they start, would inherit that.
    """
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if hasattr(signal, "SIGHUP"):
        signal.signal(signal.SIGHUP, signal.SIG_DFL)
