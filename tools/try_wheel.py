"""Build the wheel from the source distribution, and use it as a user would, far from the checkout.

It is installed with only the dependencies that it declares, at their locked versions. Then LLVM
is taken away, as on a machine for which it has no wheel, and everything is done again.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import venv
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
WON = r"Result: \w+ wins"
# Each command, and what it must print.
COMMANDS = {
    "--version": "rulerun",
    "rules/sputnik.game --seed 1 --save game.json": WON,
    "rules/totolospi.game --seed 1": WON,
    "replay game.json": WON,
    "new variant --from totolospi": "",
    "check variant.game": "no problems",
    "rulebook variant.game": "",
    "perft tic-tac-toe --depth 6": "54720",
    "schema": "properties",
    "studio --help": "Usage",
    "lsp --help": "Usage",
}
# These use the native engine, or else must say that they cannot.
HEAVY = {
    "simulate nim --games 5000 --seed 1 --report nim.html": "5,000 games",
    "nim --agents mcts:20 --seed 1": WON,
    "solve nim --set heaps=1,2,3": "second can force a win",
}
FALLBACK = "the native engine cannot run here"


def run(folder: Path, *command: str | Path, prints: str = "") -> str:
    """Both outputs together. The command must succeed, and print a match for the pattern."""
    print("+", *command, flush=True)
    done = subprocess.run(
        command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=600
    )
    said = (done.stdout + done.stderr).decode(errors="replace")
    if done.returncode or not re.search(prints, said):
        sys.exit(f"{said}\nthe exit status is {done.returncode}, and it should print `{prints}`")
    return said


def use(rulerun: Path, folder: Path, *, has_llvm: bool) -> None:
    shutil.copytree(ROOT / "rules", folder / "rules")
    for command, prints in (COMMANDS | HEAVY).items():
        said = run(folder, rulerun, *command.split(), prints=prints)
        if command in HEAVY and said.count(FALLBACK) != (not has_llvm):
            sys.exit(f"{said}\nit should say `{FALLBACK}` once if that is so, and else never")
    if has_llvm:
        run(folder, rulerun, "export", "pig", prints="wrote pig.html")


def missing_from(wheel: Path) -> set[str]:
    """The package's files, the grammar and the games, less what the wheel holds."""
    homes = {
        "interpreter/rulerun": "rulerun",
        "grammar": "rulerun/_shipped/grammar",
        "rules": "rulerun/_shipped/rules",
    }
    wanted = {
        f"{home}/{path.relative_to(ROOT / folder).as_posix()}"
        for folder, home in homes.items()
        for path in (ROOT / folder).rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    with zipfile.ZipFile(wheel) as archive:
        return wanted - set(archive.namelist())


def main(folder: Path) -> None:
    run(ROOT, sys.executable, "-m", "build", "--no-isolation", "--outdir", folder / "dist")
    [wheel] = (folder / "dist").glob("*.whl")
    if missing := missing_from(wheel):
        sys.exit(f"the wheel lacks {sorted(missing)}")

    venv.create(folder / "venv", symlinks=os.name != "nt")
    scripts = folder / "venv" / ("Scripts" if os.name == "nt" else "bin")
    python = scripts / ("python.exe" if os.name == "nt" else "python")
    pip = (sys.executable, "-m", "pip", "--python", python)
    run(folder, *pip, "install", "--no-compile", "-c", ROOT / "requirements-dev.txt", wheel)

    games = json.loads(run(folder, scripts / "rulerun", "list", "--format", "json"))["games"]
    if strays := [game["file"] for game in games if not Path(game["file"]).is_relative_to(folder)]:
        sys.exit(f"these games were not read from the wheel: {strays}")
    use(scripts / "rulerun", folder / "with-llvm", has_llvm=True)
    run(folder, *pip, "uninstall", "--yes", "llvmlite")
    use(scripts / "rulerun", folder / "without-llvm", has_llvm=False)


if __name__ == "__main__":
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each command would compile every module
    os.environ.pop("PYTHONPATH", None)
    with tempfile.TemporaryDirectory() as name:
        main(Path(name).resolve())
