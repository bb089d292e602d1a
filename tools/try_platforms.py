"""Try the checkout as other machines would have it: `python -m tools.try_platforms [PART...]`.

wheels   on every platform, the newest release of every dependency has a wheel
arm      the main commands on ARM Linux, under qemu, give the answers that they give here
windows  the same on Windows, under wine; then `tools/try_windows.py`

It runs on x86-64 Linux, outside CI, and needs `uv`, `micromamba` and, on Debian:

    apt-get install qemu-user libc6-arm64-cross libstdc++6-arm64-cross wine wine64
"""

import argparse
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path

ROOT = Path(__file__).resolve().parents[1]
PYTHONS = ("3.11", "3.12", "3.13", "3.14")
MUSL = "x86_64-unknown-linux-musl"
# Each platform, as uv names it: its Pythons, and whether it gets LLVM.
PLATFORMS = {
    "x86_64-manylinux_2_28": (PYTHONS, True),
    "aarch64-manylinux_2_28": (PYTHONS, True),
    "x86_64-pc-windows-msvc": (PYTHONS, True),
    "aarch64-pc-windows-msvc": (PYTHONS[1:], True),  # PyYAML has no wheel for 3.11
    "aarch64-apple-darwin": (PYTHONS, True),
    "x86_64-apple-darwin": (PYTHONS, False),
    MUSL: (PYTHONS, False),
}
EMULATED_PYTHON = "3.12"

# In order: some read what an earlier one wrote.
COMMANDS = (
    "list nim --format json",
    "rules/sputnik.game --seed 1 --save žluť.json --format json",
    "replay žluť.json --format json",
    "rules/totolospi.game --seed 1",
    "new variant --from totolospi",
    "check variant.game rules/sputnik.game --jobs 1 --format json",
    "rulebook variant.game",
    "perft draughts --depth 6 --engine native --format json",
    "perft amazons --depth 3 --engine native --format json",
    "simulate sputnik --games 2000 --sample 20 --seed 1 --engine native --format json",
    "simulate variant.game --games 500 --sample 5 --seed 1 --engine native --report report.html "
    "--format json",
    "sputnik --agents mcts:200 --seed 1 --format json",
    "simulate hex --set size=19 --agents mcts:20 --games 1 --seed 1 --format json",
    "solve tic-tac-toe --all-moves --time 20m --format json",
    "solve connect-four --set columns=4 --set rows=4 --time 20m --format json",
    "solve totolospi --set animals=1 --time 20m --format json",
)
OF_THE_MACHINE = ("seconds", "file")


@dataclass(frozen=True)
class Machine:
    python: tuple[str | Path, ...]
    variables: dict[str, str]

    def run(self, folder: Path, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
        inherited = {name: text for name, text in os.environ.items() if "PYTHON" not in name}
        return subprocess.run(
            [*self.python, *arguments],
            cwd=folder,
            env=inherited | {"LC_ALL": "C.UTF-8", "RULERUN_CACHE": "cache"} | self.variables,
            input="",  # wine needs all three streams to be pipes
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=1800,
        )


def call(*command: str | Path, given: str = "") -> str:
    done = subprocess.run(command, cwd=ROOT, input=given, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{shlex.join(map(str, command))}\n{done.stdout}{done.stderr}")
    return done.stdout


def resolve(platform: str, python: str, *flags: str) -> set[str]:
    # No marker tells musl from glibc, so there the README has the user leave LLVM out.
    left_out = "llvmlite" if platform == MUSL else ""
    where = ("--python-platform", platform, "--python-version", python, "--excludes", "-")
    plain = ("--quiet", "--no-header", "--no-annotate")
    listed = call("uv", "pip", "compile", "pyproject.toml", *where, *plain, *flags, given=left_out)
    return set(listed.split())


def wheel_faults(platform: str, python: str) -> list[str]:
    # pip takes the newest release even if it must be compiled, so no older one will do.
    newest = resolve(platform, python)
    wheels = resolve(platform, python, "--only-binary", ":all:", "--offline")
    found = [f"{release} has no wheel" for release in newest - wheels]
    if any(release.startswith("llvmlite=") for release in newest) != PLATFORMS[platform][1]:
        found.append("the marker on llvmlite is wrong")
    return [f"{platform}, Python {python}: {fault}" for fault in found]


def install(prefix: Path, conda: str, platform: str, packages: str, *pins: str) -> None:
    """Python and the dependencies are kept for the next run; rulerun itself is built afresh."""
    if not prefix.exists():
        where = ("--prefix", prefix, "--platform", conda, "--channel", "conda-forge")
        call("micromamba", "create", "--yes", *where, f"python={EMULATED_PYTHON}")
    with tempfile.TemporaryDirectory() as built:
        call(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", built)
        where = ("--python-platform", platform, "--python-version", EMULATED_PYTHON)
        how = ("--target", prefix / packages, "--only-binary", ":all:", "--reinstall-package")
        call("uv", "pip", "install", *where, *how, "rulerun", *Path(built).glob("*.whl"), *pins)


def arm(folder: Path) -> Machine:
    prefix, python = folder / "arm", f"python{EMULATED_PYTHON}"
    install(prefix, "linux-aarch64", "aarch64-manylinux_2_28", f"lib/{python}/site-packages")
    qemu = ("qemu-aarch64", "-cpu", "neoverse-n1", "-L", "/usr/aarch64-linux-gnu")
    return Machine((*qemu, prefix / "bin" / python), {})


def windows(folder: Path) -> Machine:
    """Wine 8 lacks what a newer rpds-py calls, hangs in `_wmi`, and has too little of ucrtbase."""
    prefix = folder / "windows"
    install(prefix, "win-64", "x86_64-pc-windows-msvc", "Lib/site-packages", "rpds-py==0.18.0")
    (prefix / "DLLs" / "_wmi.pyd").unlink(missing_ok=True)
    wine = {"PREFIX": str(folder / "wine"), "DEBUG": "-all", "DLLOVERRIDES": "ucrtbase=n"}
    return Machine(("wine", prefix / "python.exe"), {f"WINE{k}": v for k, v in wine.items()})


def answers(machine: Machine, name: str) -> Iterator[object]:
    """What each command prints. A command that fails, or falls back, gives its complaint."""
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copytree(ROOT / "rules", Path(scratch, "rules"))
        for command in COMMANDS:
            print(f"{name}: rulerun {command}", flush=True)
            done = machine.run(Path(scratch), "-m", "rulerun", *command.split())
            if done.returncode or "cannot run here" in done.stderr:
                yield f"{name}: exit status {done.returncode}\n{done.stderr}"
            elif command.endswith("--format json"):
                yield json.loads(done.stdout, object_hook=comparable, parse_float=rounded)
            else:
                yield done.stdout


def comparable(document: dict) -> dict:
    return {key: value for key, value in document.items() if key not in OF_THE_MACHINE}


def rounded(number: str) -> float:
    return round(float(number), 8)  # the last digits depend on the system's mathematics


def faults(parts: list[str], folder: Path) -> Iterator[str]:
    if "wheels" in parts:
        print("wheels: resolving", flush=True)
        pairs = [(name, python) for name, (pythons, _) in PLATFORMS.items() for python in pythons]
        with ThreadPoolExecutor(4) as pool:  # most of the time is spent waiting for the index
            for found in pool.map(lambda pair: wheel_faults(*pair), pairs):
                yield from found
    emulated = {make.__name__: make(folder) for make in (windows, arm) if make.__name__ in parts}
    if not emulated:
        return
    here = Machine((sys.executable,), {"PYTHONPATH": str(ROOT / "interpreter")})
    expected = list(answers(here, "here"))
    for name, machine in emulated.items():
        for command, ours, theirs in zip(COMMANDS, expected, answers(machine, name), strict=True):
            if ours != theirs:
                yield f"{name}: rulerun {command}\ngives {theirs}\nand here {ours}"
        if name == "windows":
            done = machine.run(ROOT, "tools/try_windows.py")
            print(done.stdout, end="", flush=True)
            if done.returncode:
                yield f"windows: tools/try_windows.py\n{done.stderr}"


def main() -> None:
    parts = ["wheels", "windows", "arm"]
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="*", metavar="PART", help="by default, all")
    kept = user_cache_path("rulerun-platforms")
    parser.add_argument("--folder", type=Path, default=kept, help="where the Pythons are kept")
    given = parser.parse_args()
    if set(given.parts) - set(parts):
        parser.error(f"the parts are {', '.join(parts)}")
    count = 0
    for fault in faults(given.parts or parts, given.folder.resolve()):
        print("FAULT", fault, flush=True)
        count += 1
    print(f"Faults: {count}")
    sys.exit(count > 0)


if __name__ == "__main__":
    main()
