"""What a Unix shell and terminal do for a command, and Windows does not."""

import _thread
import errno
import glob
import io
import signal
import sys
import time
from collections.abc import Iterable, Iterator
from typing import Any, TextIO

_CTRL_CLOSE_EVENT = 2  # logging off and shutting down have higher numbers, and keys lower
_SECONDS_TO_FINISH = 4  # Windows allows five


def expanded(arguments: Iterable[str]) -> Iterator[str]:
    """With `*` and `?` expanded. Brackets are no pattern here, and one that fits nothing stays."""
    for argument in arguments:
        is_pattern = "*" in argument or "?" in argument
        found = glob.glob(argument.replace("[", "[[]"), recursive=True) if is_pattern else []
        yield from sorted(found) or [argument]


class _Redirected(io.FileIO):
    def isatty(self) -> bool:
        return False  # Windows says that NUL is a terminal

    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno == errno.EINVAL:  # its word for a pipe that nobody reads
                raise BrokenPipeError(errno.EPIPE, "Broken pipe") from error
            raise


def redirected(stream: TextIO) -> TextIO:
    """A standard stream that is not the console, made to say so and to report a closed pipe."""
    file = _Redirected(stream.fileno(), "w" if stream.writable() else "r", closefd=False)
    return io.TextIOWrapper(
        io.BufferedWriter(file) if stream.writable() else io.BufferedReader(file),
        stream.encoding,
        stream.errors,
        line_buffering=bool(stream.line_buffering),
    )


if sys.platform == "win32":
    import ctypes
    import msvcrt
    from ctypes import wintypes

    _kernel = ctypes.WinDLL("kernel32")

    def prepare() -> None:
        sys.argv[1:] = expanded(sys.argv[1:])
        for name in ("stdin", "stdout", "stderr"):
            stream = getattr(sys, name)
            if stream is not None and not _is_console(stream):
                setattr(sys, name, redirected(stream))
        _kernel.SetConsoleCtrlHandler(_on_console_event, True)

    def _handle(descriptor: int) -> wintypes.HANDLE:
        return wintypes.HANDLE(msvcrt.get_osfhandle(descriptor))

    def _is_console(stream: TextIO) -> bool:
        mode = wintypes.DWORD()
        return bool(_kernel.GetConsoleMode(_handle(stream.fileno()), ctypes.byref(mode)))

    @ctypes.WINFUNCTYPE(wintypes.BOOL, wintypes.DWORD)  # type: ignore[untyped-decorator]
    def _on_console_event(event: int) -> bool:
        """Closing the window is SIGTERM. Windows ends the process as soon as this returns."""
        if event < _CTRL_CLOSE_EVENT:
            return False
        _thread.interrupt_main(signal.SIGTERM)
        _kernel.CancelIoEx(_handle(0), None)  # a signal does not end a wait for input
        time.sleep(_SECONDS_TO_FINISH)
        return True
