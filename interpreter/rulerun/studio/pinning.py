"""Turns a position into a test in the rule file, which pins what the rules say of it now."""

import json
import re
import textwrap
from collections.abc import Iterator
from itertools import count

from rulerun.diagnostics import RuleError
from rulerun.play import State, internal
from rulerun.play.match import Match
from rulerun.play.settings import changed_options, option_text
from rulerun.source import Mapping
from rulerun.studio.refusal import Refusal
from rulerun.studio.rulefile import RuleFile

_MOST_LISTED = 60  # legal moves; a position with more has them counted
_SECTION = re.compile(r"^tests *:.*\n(?:(?:[ #].*)?\n)*", re.MULTILINE)
_WIDTH = 84


def with_test(file: RuleFile, text: str, match: Match) -> tuple[str, str]:
    """The text with a test of the match's last position at the end of `tests:`, and its name."""
    tests = internal.document(match.game).root.entries.get("tests")
    taken = tests.entries if isinstance(tests, Mapping) else {}
    stem = f"after move {len(match.moves)}" if match.moves else "at the start"
    name = next(n for k in count(1) if (n := stem + f" ({k})" * (k > 1)) not in taken)
    test = "\n".join([f"{name}:", *(f"  {line}" for line in _test(match))])
    text = text.rstrip("\n") + "\n"
    section = _SECTION.search(text)
    if section is None:
        edited = f"{text}\ntests:\n{textwrap.indent(test, '  ')}\n"
    else:
        indent = re.search(r"\n( +)[^\s#]", section[0])
        end = section.start() + len(section[0].rstrip())
        edited = f"{text[:end]}\n{textwrap.indent(test, indent[1] if indent else '  ')}{text[end:]}"
    try:
        file.parse(edited)
    except RuleError:
        raise Refusal("Write `tests:` as an indented block, so that one can be added.") from None
    return edited, name


def _test(match: Match) -> Iterator[str]:
    game = match.game
    rules, configuration = internal.rules(game), internal.configuration(game)
    if configuration.players != rules.default_count:
        yield f"players: {configuration.players}"
    changed = [
        f"{name}: {json.dumps(value) if isinstance(value, tuple | list) else option_text(value)}"
        for name, value in changed_options(game).items()
    ]
    if changed:
        yield f"options: {{{', '.join(changed)}}}"
    if configuration.first:
        yield f"first: {configuration.first}"
    if match.position:
        yield f"position: {json.dumps(match.position, ensure_ascii=False)}"
    if match.moves:
        yield from _listed("moves", [str(move) for move in match.moves])
    yield "expect:"
    yield from (f"  {line}" for line in _expected(match.state))


def _expected(state: State) -> Iterator[str]:
    if result := state.result:
        winners = " and ".join(result.winners) + (" win" if len(result.winners) > 1 else " wins")
        yield f"result: {winners if result.winners else result.status.replace('drawn', 'draw')}"
        for key, numbers in ("ranks", result.ranks), ("scores", result.scores):
            if numbers:
                yield f"{key}: {{{', '.join(f'{name}: {n}' for name, n in numbers.items())}}}"
        return
    if state.player:
        yield f"turn: {state.player}"
    moves = [str(move) for move in state.moves()]
    if len(moves) > _MOST_LISTED:
        yield f"counts: [{len(moves)}]"
    elif state.is_chance:
        yield "chances:"
        yield from (f"  {move}: {chance}" for move, chance in state.chances().items())
    else:
        yield from _listed("legal", moves)


def _listed(key: str, moves: list[str]) -> Iterator[str]:
    rows = [moves[0]]
    for move in moves[1:]:
        if len(rows[-1]) + len(move) > _WIDTH:
            rows.append(move)
        else:
            rows[-1] += f", {move}"
    yield from [f"{key}: {rows[0]}"] if len(rows) == 1 else [f"{key}: |", *(f"  {r}" for r in rows)]
