"""Keeping a game on disk, in a file that was asked for or else in a new one."""

import os
import re
from itertools import count
from pathlib import Path

from rulerun.play import Move
from rulerun.play.match import Match


class Keeper:
    """`path` follows the game. Any other file holds it as it was when that was saved."""

    def __init__(self, match: Match, path: str | None, *, overwrite: bool, resumed: str | None):
        self.match = match
        self.path = path
        self._owned = {os.path.realpath(path)} if path and overwrite else set()
        self._kept: tuple[str, list[Move]] | None = None
        if resumed:
            self._kept = (resumed, list(match.moves))

    def would_replace(self, path: str) -> bool:
        """Whether there is a file at `path` that this game has no right to."""
        return os.path.isfile(path) and os.path.realpath(path) not in self._owned

    def save(self, path: str, *, overwrite: bool = False) -> str:
        from rulerun.play.records import save_record

        real = os.path.realpath(path)
        save_record(self.match, path, overwrite=overwrite or real in self._owned)
        self._owned.add(real)
        self._kept = (path, list(self.match.moves))
        return path

    def keep(self) -> str:
        """Makes sure that the game is on disk, and says where."""
        if self.path:
            return self.save(self.path)
        if self._kept and self._kept[1] == self.match.moves:
            return self._kept[0]
        return self.save_anew()

    def save_anew(self) -> str:
        """Under a free name in this folder or, if that cannot be written to, in the user's own."""
        try:
            return self._save_in(Path())
        except OSError:
            from platformdirs import user_data_path

            return self._save_in(user_data_path("rulerun", appauthor=False, ensure_exists=True))

    def _save_in(self, folder: Path) -> str:
        stem = "-".join(re.findall(r"[a-z0-9]+", self.match.game.name.lower()))[:40] or "game"
        names = (folder / f"{stem}-{number}.json" for number in count(1))
        while True:
            try:
                return self.save(str(next(name for name in names if not os.path.lexists(name))))
            except FileExistsError:  # another game took the name just now
                continue
