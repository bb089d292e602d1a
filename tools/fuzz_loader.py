"""Coverage-guided fuzzing of reading, declaring and compiling. It needs `pip install atheris`.

    python -m tools.fuzz_loader CORPUS_FOLDER -max_total_time=1200

The folder is filled with the shipped games and tests/wrong if it is empty. Other arguments go to
libFuzzer, which writes an input that fails to `crash-...` in the working folder.
"""

import random
import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["rulerun"]):
    from rulerun import shipped
    from rulerun.diagnostics import RuleError
    from rulerun.source.decoding import decode
    from tools import damage, snapshots


def load(data: bytes) -> None:
    try:
        text = decode(data, "fuzzed.game")
    except RuleError as error:
        damage.assert_sound(error)
    else:
        damage.load(text, snapshots.FOLDER)


def mutate(data: bytes, size: int, seed: int) -> bytes:
    """Changed bytes seldom get past YAML, so most changes are to words and lines."""
    chance = random.Random(seed)
    if chance.random() < 0.25:
        return atheris.Mutate(data, size)
    return damage.damage(data.decode(errors="replace"), chance).encode()[:size]


def main() -> None:
    corpus = Path(sys.argv[1])
    corpus.mkdir(parents=True, exist_ok=True)
    if not any(corpus.iterdir()):
        for path in (*shipped.games().values(), *snapshots.cases()):
            (corpus / path.name).write_bytes(path.read_bytes().partition(b"\ntests:")[0])
    atheris.Setup([*sys.argv, "-timeout=30"], load, custom_mutator=mutate)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
