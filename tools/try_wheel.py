"""Build the wheel from the source distribution, and use it as a user would, far from the checkout.

It is installed with only the dependencies that it declares, at their locked versions.
"""

import json
import os
import subprocess
import sys
import tempfile
import venv
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
COMMANDS = (
    "--version",
    "sputnik --seed 1 --save game.json",
    "replay game.json",
    "new variant --from totolospi",
    "check variant.game",
    "simulate variant.game --games 200 --seed 1 --engine native",
    "rulebook variant.game",
    "studio --help",
    "lsp --help",
    "solve --help",
)


def run(folder: Path, *command: str | Path) -> str:
    print("+", *command, flush=True)
    done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode:
        sys.exit((done.stdout + done.stderr).decode(errors="replace"))
    return done.stdout.decode()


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
    pip = (sys.executable, "-m", "pip", "--python", python, "install", "--no-compile")
    run(folder, *pip, "--constraint", ROOT / "requirements-dev.txt", wheel)

    for command in COMMANDS:
        run(folder, scripts / "rulerun", *command.split())
    games = json.loads(run(folder, scripts / "rulerun", "list", "--format", "json"))["games"]
    if strays := [game["file"] for game in games if not Path(game["file"]).is_relative_to(folder)]:
        sys.exit(f"these games were not read from the wheel: {strays}")


if __name__ == "__main__":
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each command would compile every module
    with tempfile.TemporaryDirectory() as name:
        main(Path(name).resolve())
