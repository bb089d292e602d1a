import gc
import os
import signal

import pytest

gc.set_threshold(200_000, 2, 2)  # as the command line does


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    """Keeps compiled rules out of the user's cache, in one that a run's workers share."""
    folder = tmp_path_factory.getbasetemp()
    run = folder.parent if "PYTEST_XDIST_WORKER" in os.environ else folder
    os.environ.setdefault("RULERUN_CACHE", str(run / "cache"))


@pytest.fixture(scope="module", autouse=True)
def _lasting_objects_set_aside():
    """Imports and shared games make many objects, which the collector would visit in vain."""
    gc.collect()
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def _signals_as_at_a_terminal():
    """A shell ignores SIGINT in what it starts in the background, and `nohup` ignores SIGHUP.

    The tests that send these signals, and the programs that they start, would inherit that.
    """
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if hasattr(signal, "SIGHUP"):
        signal.signal(signal.SIGHUP, signal.SIG_DFL)
