"""Checks every count in tests/games/move_counts.toml to its full depth."""

import argparse
import sys
import time
import tomllib
from pathlib import Path

import rulerun
from rulerun.engine.native import choose_engine
from rulerun.engine.perft import perft

TABLES = Path(__file__).resolve().parent.parent / "tests" / "games" / "move_counts.toml"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--engine", choices=["auto", "reference", "native"], default="auto")
    engine = parser.parse_args().engine
    wrong = 0
    for table in tomllib.loads(TABLES.read_text(encoding="utf-8"))["game"]:
        game = rulerun.load(table["name"], table.get("players"), first=table.get("first"))
        task = (
            game.start(table.get("position"))._position,
            len(table["counts"]),
            table.get("turns", False),
        )
        began = time.process_time()
        native = choose_engine(game._program, engine, notify=print)
        counts = native.perft(*task) if native else perft(game._engine, *task)
        seconds = time.process_time() - began
        agrees = counts == table["counts"]
        wrong += not agrees
        verdict = f"agrees with {table['from']}" if agrees else f"WRONG: {counts}"
        print(
            f"{table['name']:14}{counts[-1]:>12,} at depth {task[1]:<3}{seconds:6.1f} s  {verdict}"
        )
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
