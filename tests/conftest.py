import gc
import math
import os
import signal

import pytest

from rulerun.engine import patience

gc.set_threshold(200_000, 2, 2)  # as the command line does


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    """Keeps compiled rules out of the user's cache, in one that a run's workers share."""
    folder = tmp_path_factory.getbasetemp()
    run = folder.parent if "PYTEST_XDIST_WORKER" in os.environ else folder
    os.environ.setdefault("RULERUN_CACHE", str(run / "cache"))


@pytest.fixture(scope="session", autouse=True)
def _states_stay_on_the_reference_engine():
    """Or a slow machine would test other code than a quick one. A test may set this otherwise."""
    patience.SECONDS = math.inf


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
