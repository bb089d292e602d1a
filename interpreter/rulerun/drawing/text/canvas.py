"""Styled text, and a surface on which to place it by column and row."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias

from rich.cells import cell_len, chop_cells

FAINT = "dim"


class Run(NamedTuple):
    """A stretch of text in one style, which is written as rich reads it."""

    text: str
    style: str = ""


StyledLine: TypeAlias = tuple[Run, ...]


def text_of(line: StyledLine) -> str:
    return "".join(run.text for run in line)


def width_of(line: StyledLine | str) -> int:
    """The terminal columns that it takes."""
    text = line if isinstance(line, str) else text_of(line)
    return len(text) if text.isascii() else cell_len(text)


def widest(lines: Iterable[StyledLine | str]) -> int:
    return max(map(width_of, lines), default=0)


def joined(parts: Iterable[StyledLine], separator: str) -> StyledLine:
    runs = [run for part in parts for run in (Run(separator), *part)]
    return tuple(runs[1:])


def centred(line: StyledLine, width: int) -> StyledLine:
    spare = max(width - width_of(line), 0)
    return (Run(" " * (spare // 2)), *line, Run(" " * (spare - spare // 2)))


def flowed(
    parts: Iterable[StyledLine], width: int, gap: str = "  ", indent: str = ""
) -> list[StyledLine]:
    """The parts side by side, going on to a new line rather than past `width`."""
    lines: list[StyledLine] = []
    for part in (piece for whole in parts for piece in _folded(whole, width)):
        if lines and width_of(lines[-1]) + len(gap) + width_of(part) <= width:
            lines[-1] = (*lines[-1], Run(gap), *part)
        else:
            lines.append((Run(indent), *part) if lines else part)
    return lines


def _folded(line: StyledLine, width: int) -> list[StyledLine]:
    """A line cut into pieces that fit, between its runs where it can be."""
    pieces: list[StyledLine] = [()]
    for run in line:
        for text in chop_cells(run.text, max(width, 2)):
            if pieces[-1] and width_of(pieces[-1]) + width_of(text) > width:
                pieces.append(())
            pieces[-1] += (Run(text, run.style),)
    return pieces


def beside(left: Sequence[StyledLine], right: Sequence[StyledLine], gap: int) -> list[StyledLine]:
    """Two blocks side by side, each in the middle of the taller one's height."""
    canvas = Canvas()
    height = max(len(left), len(right))
    for x, block in ((0, left), (widest(left) + gap, right)):
        for y, line in enumerate(block, (height - len(block)) // 2):
            canvas.write(x, y, line)
    return canvas.lines()


_UP, _DOWN, _LEFT, _RIGHT = 1, 2, 4, 8
_JOINTS = " │││─┘┐┤─└┌├─┴┬┼"
_ASCII_JOINTS = " |||-+++-+++-+++"


class Canvas:
    """`x` runs right and `y` down, from anywhere. Rules join where they meet; text hides them."""

    def __init__(self, *, unicode: bool = True) -> None:
        self.unicode = unicode
        self.hollow: tuple[int, int, int, int] | None = None  # free room: left, top, right, bottom
        self.is_last_resort = False  # to be shown only if nothing else is narrow enough
        self._runs: dict[int, dict[int, Run]] = defaultdict(dict)
        self._covered: set[tuple[int, int]] = set()
        self._joints: dict[tuple[int, int], int] = defaultdict(int)

    def write(self, x: int, y: int, line: StyledLine) -> None:
        for run in line:
            width = width_of(run.text)
            if width:
                self._runs[y][x] = run
                self._covered.update((column, y) for column in range(x, x + width))
                x += width

    def label(self, x: int, y: int, text: str) -> None:
        self.write(x, y, (Run(text, FAINT),))

    def fill_hollow(self, block: Sequence[StyledLine]) -> bool:
        """Write a block in the middle of the hollow, if there is one that is large enough."""
        left, top, right, bottom = self.hollow or (0, 0, 0, 0)
        columns, lines = right - left - widest(block), bottom - top - len(block)
        if columns < 0 or lines < 0:
            return False
        for y, line in enumerate(block, top + lines // 2):
            self.write(left + columns // 2, y, line)
        return True

    def is_free(self, x: int, y: int, width: int = 1, *, of_rules: bool = True) -> bool:
        places = [(column, y) for column in range(x, x + width)]
        return self._covered.isdisjoint(places) and not (
            of_rules and any(place in self._joints for place in places)
        )

    def across(self, left: int, right: int, y: int) -> None:
        for x in range(left, right):
            self._joints[x, y] |= _RIGHT
            self._joints[x + 1, y] |= _LEFT

    def down(self, x: int, top: int, bottom: int) -> None:
        for y in range(top, bottom):
            self._joints[x, y] |= _DOWN
            self._joints[x, y + 1] |= _UP

    def box(self, left: int, top: int, right: int, bottom: int) -> None:
        self.across(left, right, top)
        self.across(left, right, bottom)
        self.down(left, top, bottom)
        self.down(right, top, bottom)

    def lines(self, band: int | None = None) -> list[StyledLine]:
        """The picture. With `band`, cut into strips of about that width, one under another."""
        rows = {y: dict(row) for y, row in self._runs.items()}
        joints = _JOINTS if self.unicode else _ASCII_JOINTS
        for (x, y), arms in self._joints.items():
            if (x, y) not in self._covered:
                rows.setdefault(y, {})[x] = Run(joints[arms], FAINT)
        if not rows:
            return []
        left = min(min(row) for row in rows.values())
        right = max(max(row) for row in rows.values()) + 1
        step = band or right - left
        lines: list[StyledLine] = []
        for start in range(left, right, step):
            strip = [
                _line(rows.get(y, {}), start, start + step) for y in range(min(rows), max(rows) + 1)
            ]
            lines += [(), *strip] if lines else strip
        return lines


def _line(row: dict[int, Run], start: int, end: int) -> StyledLine:
    runs: list[Run] = []
    column = start
    for x in sorted(x for x in row if start <= x < end):
        for run in (Run(" " * (x - column)), row[x]):
            if runs and runs[-1].style == run.style:
                runs[-1] = Run(runs[-1].text + run.text, run.style)
            elif run.text:
                runs.append(run)
        column = max(column, x) + width_of(row[x].text)
    return tuple(runs)
