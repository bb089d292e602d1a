"""Files and stretches of text in them."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Source:
    """A decoded file, with its line ends as `\\n`. `name` is its path as the user would type it."""

    name: str
    text: str = field(repr=False)

    def position(self, offset: int) -> tuple[int, int]:
        """The line and column of a character, both from 1."""
        return self.text.count("\n", 0, offset) + 1, offset - self.text.rfind("\n", 0, offset)


@dataclass(frozen=True)
class Span:
    """The characters `start` up to, but not including, `end`."""

    source: Source
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def line(self) -> int:
        return self.source.position(self.start)[0]

    @property
    def column(self) -> int:
        return self.source.position(self.start)[1]

    def through(self, last: "Span") -> "Span":
        return Span(self.source, self.start, last.end)
