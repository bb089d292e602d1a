"""Try what differs on Windows: `python tools/try_windows.py`, there, with rulerun installed."""

import contextlib
import json
import socket
import subprocess
import sys
import tempfile
import threading
import traceback
import urllib.request
from pathlib import Path
from subprocess import DEVNULL, PIPE

import rulerun

RULERUN = [sys.executable, "-m", "rulerun"]
# When a console is closed, Windows calls this routine on a new thread of each of its processes.
CLOSED_ON_CUE = """
import ctypes, os, threading, time
from rulerun.__main__ import main

def close():
    while not os.path.exists("cue"):
        time.sleep(0.1)
    ctypes.WinDLL("kernelbase").CtrlRoutine(2)
    os._exit(99)

threading.Thread(target=close, daemon=True).start()
main()
"""


def run(line: str, **streams: int) -> subprocess.CompletedProcess[bytes]:
    streams = {"stdin": PIPE, "stdout": PIPE, "stderr": PIPE} | streams
    return subprocess.run([*RULERUN, *line.split()], timeout=300, **streams)


@contextlib.contextmanager
def started(*command: str):
    with subprocess.Popen(command, stdin=PIPE, stdout=PIPE, stderr=PIPE) as process:
        watchdog = threading.Timer(300, process.kill)
        watchdog.start()
        try:
            yield process
        finally:
            watchdog.cancel()
            process.kill()


def wildcards_are_expanded() -> None:
    for name in "ab":
        Path(f"{name}.game").write_text("extends: nim\n")
    done = run("check *.game --jobs 2 --format json")
    assert done.returncode == 0, done
    assert [each["file"] for each in json.loads(done.stdout)["files"]] == ["a.game", "b.game"]


def nul_is_no_terminal() -> None:
    done = run("nim --save game.json", stdin=DEVNULL, stdout=DEVNULL)
    assert done.returncode == 0, done
    assert rulerun.read_record("game.json").result.status == "won"


def a_closed_pipe_gives_141() -> None:
    with started(*RULERUN, "totolospi") as process:
        process.stdout.close()
        ending = process.stderr.read(), process.wait()
        assert ending == (b"", 141), ending


def redirected_csv_is_utf_8() -> None:
    Path("a.game").write_text("extends: nim\nplayers: [红, 黑]\n", encoding="utf-8")
    done = run("simulate a.game --games 5 --format csv")
    assert "wins:红".encode() in done.stdout, done
    assert b"\r\r" not in done.stdout, done


def a_file_that_is_being_read_is_replaced() -> None:
    match = rulerun.Match(rulerun.load("nim"), seed=1)
    rulerun.save_record(match, "game.json")
    match.play_random()
    with open("game.json") as reader:
        threading.Timer(0.5, reader.close).start()
        rulerun.save_record(match, "game.json", overwrite=True)
    assert len(rulerun.read_record("game.json").moves) == 1


def a_port_in_use_is_named() -> None:
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = run(f"studio nim --no-browser --port {taken.getsockname()[1]}")
    assert done.returncode == 2, done
    assert b"already in use" in done.stderr, done


def the_studio_serves_its_page() -> None:
    with started(*RULERUN, "studio", "nim", "--no-browser", "--port", "0") as process:
        address = process.stdout.readline().decode().strip()
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(address, timeout=60) as page:
            assert b"<html" in page.read()


def the_language_server_answers() -> None:
    start = {"id": 1, "method": "initialize", "params": {"capabilities": {}}}
    message = json.dumps({"jsonrpc": "2.0", **start}).encode()
    with started(*RULERUN, "lsp") as process:
        process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(message), message))
        process.stdin.flush()
        length = int(process.stdout.readline().removeprefix(b"Content-Length:"))
        next(line for line in process.stdout if line == b"\r\n")
        assert json.loads(process.stdout.read(length))["result"]["capabilities"]["hoverProvider"]


def closing_the_console_keeps_the_game() -> None:
    game = ("tic-tac-toe", "--agents", "human")
    with started(sys.executable, "-c", CLOSED_ON_CUE, *game) as process:
        process.stdin.write(b"b2\n")
        process.stdin.flush()
        next(line for line in process.stdout if b": place b2\r" in line)
        Path("cue").touch()
        process.wait()
    [kept] = Path().glob("*.json")
    assert [str(move) for move in rulerun.read_record(kept).moves] == ["place b2"]


TRIALS = (
    wildcards_are_expanded,
    nul_is_no_terminal,
    a_closed_pipe_gives_141,
    redirected_csv_is_utf_8,
    a_file_that_is_being_read_is_replaced,
    a_port_in_use_is_named,
    the_studio_serves_its_page,
    the_language_server_answers,
    closing_the_console_keeps_the_game,
)

if __name__ == "__main__":
    failed = False
    for trial in TRIALS:
        print("windows:", trial.__name__.replace("_", " "), flush=True)
        scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        with scratch as folder, contextlib.chdir(folder):
            try:
                trial()
            except Exception:
                traceback.print_exc()
                failed = True
    sys.exit(failed)
