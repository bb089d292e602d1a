"""Refresh the snapshots of tests/wrong: `python -m tools.snapshots [NAME...]`.

Each `NAME.game` there marks what `rulerun check` must find with a comment on the line,
`# error: CODE` or `# warning: CODE`. Where no comment can stand, `# error on line 7: CODE` may be
anywhere. `NAME.txt` holds the text that the author would read.
"""

import re
import sys
from contextlib import chdir
from pathlib import Path

from rulerun.diagnostics import Diagnostic
from rulerun.diagnostics.render import render
from rulerun.verify import check_file

FOLDER = Path(__file__).resolve().parent.parent / "tests" / "wrong"
MARK = re.compile(r" *# (error|warning)(?: on line (\d+))?: ([a-z-]+(?:, [a-z-]+)*)")


def cases() -> list[Path]:
    return sorted(FOLDER.glob("*.game"))


def text_of(case: Path) -> str:
    return case.read_text(encoding="utf-8", errors="replace")


def marked(case: Path) -> list[tuple[int, str, str]]:
    """The line, severity and code of each diagnostic that a file expects."""
    return sorted(
        (int(elsewhere or number), severity, code)
        for number, line in enumerate(text_of(case).split("\n"), 1)
        for severity, elsewhere, codes in MARK.findall(line)
        for code in codes.split(", ")
    )


def found_in(case: Path) -> tuple[Diagnostic, ...]:
    with chdir(case.parent):
        return check_file(case.name).diagnostics


def snapshot(diagnostics: tuple[Diagnostic, ...]) -> str:
    text = "\n\n".join(map(render, diagnostics)).replace("parents\\", "parents/")
    return MARK.sub("", text) + "\n"


def main(names: list[str]) -> None:
    for case in [FOLDER / f"{Path(name).stem}.game" for name in names] or cases():
        text, path = snapshot(found_in(case)), case.with_suffix(".txt")
        if not path.exists() or path.read_text(encoding="utf-8") != text:
            path.write_text(text, encoding="utf-8", newline="\n")
            print(f"wrote {path.name}")


if __name__ == "__main__":
    main(sys.argv[1:])
