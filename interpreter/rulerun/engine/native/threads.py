"""Long calls into machine code, made so that Ctrl-C is still heard.

Python handles a signal only between its own steps, and only on the main thread. So such calls run
on other threads while this one waits.
"""

import threading
from collections.abc import Callable, Sequence
from typing import TypeVar

T = TypeVar("T")

_TICK = 0.05  # seconds


def run_aside(
    tasks: Sequence[Callable[[], T]],
    stop: Callable[[], None] = lambda: None,
    tick: Callable[[], None] = lambda: None,
) -> list[T]:
    """The results of the tasks, each run on its own thread.

    `tick` is called here now and then. If the wait is cut short, `stop` must make the tasks end.
    """
    results: dict[int, T] = {}
    errors: list[BaseException] = []

    def run(index: int) -> None:
        try:
            results[index] = tasks[index]()
        except BaseException as error:
            errors.append(error)
            stop()

    threads = [threading.Thread(target=run, args=(at,), daemon=True) for at in range(len(tasks))]
    try:
        for thread in threads:
            thread.start()
        for thread in threads:
            while thread.is_alive():
                thread.join(_TICK)
                tick()
    except BaseException:
        stop()
        raise
    if errors:
        raise errors[0]
    return [results[index] for index in range(len(tasks))]
