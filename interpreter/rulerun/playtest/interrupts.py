"""Starting worker processes while Ctrl-C may come at any moment."""

import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from multiprocessing import resource_tracker
from threading import current_thread, main_thread


@contextmanager
def interrupt_deferred() -> Iterator[None]:
    """Holds Ctrl-C back: half-started workers cannot be closed, and they would hear it too."""
    heard: list[int] = []
    with ExitStack() as stack:
        if current_thread() is main_thread():
            usual = signal.signal(signal.SIGINT, lambda number, frame: heard.append(number))
            stack.callback(signal.signal, signal.SIGINT, usual)
        if sys.platform != "win32":  # new threads and processes inherit the mask
            resource_tracker.ensure_running()  # or its start would undo the mask
            mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            stack.callback(signal.pthread_sigmask, signal.SIG_SETMASK, mask)
        yield
    if heard and callable(usual):
        usual(heard[0], None)  # it may be a signal that another handler passed on as Ctrl-C
    elif heard and (heard[0] != signal.SIGINT or usual == signal.SIG_DFL):
        raise KeyboardInterrupt
