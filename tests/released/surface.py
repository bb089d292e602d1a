"""Describes the public surface of whichever rulerun is imported, and what two descriptions lose.

A description is plain JSON. `tools/keep_release.py` stores that of a release.
"""

import contextlib
import csv
import inspect
import io
import json
import re
import tempfile
from importlib import import_module
from pathlib import Path

import click
import yaml

import rulerun
from rulerun.adapters import openspiel, pettingzoo
from rulerun.cli import COMMANDS
from tests.cli.commands import rulerun as run

_NIM = "nim --set heaps=2,2"
_SIMULATE = "simulate --games 200 --seed 1 --engine reference"
_BOTS = f"--agents random,{__name__}:first_move --rotate"
# In order: some read what an earlier one wrote.
_OUTPUTS = (
    "list --format json",
    "list nim --format json",
    "sputnik --seed 1 --moves 'first red' --move-limit 5 --format json",
    f"play {_NIM} --seed 1 --moves 'take 1 2, take 2 2' --save game.json --format json",
    "replay game.json --format json",
    "play --resume game.json --format json",
    f"play {_NIM} --seed 1 --moves 'take 9 9' --format json",
    "play missing.game --format json",
    "play wrong.game --format json",
    "check nim --format json",
    "check missing.game --format json",
    "check wrong.game failing.game --jobs 1 --format json",
    "check wrong.game failing.game --jobs 1 --format sarif",
    f"{_SIMULATE} tic-tac-toe --format json",
    f"{_SIMULATE} sputnik --move-limit 1 --format json",
    f"{_SIMULATE} {_NIM} {_BOTS} --format json",
    f"{_SIMULATE} {_NIM} --sweep misere --format json",
    f"{_SIMULATE} {_NIM} --sweep misere --format csv",
    f"solve {_NIM} --all-moves --engine reference --format json",
    f"perft {_NIM} --depth 2 --divide --format json",
)
_FILES = {
    "wrong.game": "extends: nim\npieces: {counter: null}\n",
    "failing.game": "extends: nim\ntests:\n  wrong: {expect: {turn: second}}\n",
}
# Objects of the other classes are only handed out, so how they are made is private.
_MADE_BY_USERS = ("Match", "Result", "GameEnv", "SpielGame")


def lost(released, today, place=""):
    """What `today` lacks or has changed. It may have more, allow more and need less."""
    match place.rpartition(" > ")[2], released, today:
        case "needs", list(), list():
            return [f"{place}: now also {name}" for name in today if name not in released]
        case "least", int(), int() if today <= released:
            return []
        case "most", int(), int() if today >= released:
            return []
        case "default", _, _:
            pass
        case _, dict(), dict():
            return [
                loss
                for key, value in released.items()
                for loss in (
                    lost(value, today[key], f"{place} > {key}")
                    if key in today
                    else [f"{place} > {key} is gone"]
                )
            ]
        case _, list(), list():
            return [f"{place}: {each} is gone" for each in released if each not in today]
    return [] if released == today else [f"{place} was {released!r}, and is {today!r}"]


def python():
    """Every exported name, and the members of every object that the exported ones hand out."""
    found = {}
    for module in (rulerun, openspiel, pettingzoo):
        for name in module.__all__:
            found[f"{module.__name__}.{name}"] = _exported(getattr(module, name))
    for name, sample in _samples().items():
        for member in _members(sample):
            value = getattr(sample, member)
            found[f"{name}.{member}"] = _signature(value) if inspect.ismethod(value) else {}
    return found


def _exported(thing):
    if not inspect.isclass(thing):
        return _signature(thing)
    bases = [base.__name__ for base in thing.__mro__ if issubclass(base, Exception)]
    return {"is": bases} | (_signature(thing) if thing.__name__ in _MADE_BY_USERS else {})


def _signature(function):
    arguments, needs = {}, []
    for place, each in enumerate(inspect.signature(function).parameters.values()):
        if each.name.startswith("_"):
            continue
        facts = arguments[each.name] = {}
        if each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD):
            facts["place"] = place
        if each.kind in (each.KEYWORD_ONLY, each.POSITIONAL_OR_KEYWORD):
            facts["by name"] = True
        if each.default is not each.empty:
            facts["default"] = re.sub(r" at 0x\w+", "", repr(each.default))
        elif facts:
            needs.append(each.name)
    return {"arguments": arguments, "needs": needs}


def _members(sample):
    """Those that rulerun defines, with the operators that it gives a meaning."""
    ours = [kind for kind in type(sample).__mro__ if kind.__module__.startswith("rulerun")]
    names = {*getattr(sample, "__dict__", ()), *(name for kind in ours for name in vars(kind))}
    operators = {"__len__", "_repr_svg_"}
    return sorted(name for name in names if not name.startswith("_") or name in operators)


def _samples():
    game = rulerun.load("nim", options={"heaps": [1]})
    start = game.start()
    playtest = rulerun.simulate(game, games=2, seed=1, engine="reference")
    spiel, env = openspiel.load("nim"), pettingzoo.GameEnv(game)
    env.reset(seed=1)
    wrong = _raised(lambda: rulerun.load("nim", players=3))
    return {
        "Game": game,
        "State": start,
        "Move": start.moves()[0],
        "Result": start.play("take 1 1").result,
        "Match": rulerun.Match(game, 1),
        "Playtest": playtest,
        "Comparison": rulerun.compare([playtest, playtest], labels=["a", "b"]),
        "Solution": rulerun.solve(game, engine="reference"),
        "RuleError": wrong,
        "Diagnostic": wrong.diagnostics[0],
        "IllegalMove": _raised(lambda: start.play("take 1 2")),
        "RecordError": _raised(lambda: rulerun.read_record(__file__)),
        "SpielGame": spiel,
        "SpielState": spiel.new_initial_state(),
        "GameEnv": env,
        "GameEnv.actions": env.actions,
        "GameEnv.planes": env.planes,
    }


def _raised(attempt):
    try:
        attempt()
    except (rulerun.RuleError, rulerun.IllegalMove, rulerun.RecordError) as error:
        return error
    raise AssertionError("it should have been refused")


def commands():
    """Every command, with its arguments and flags."""
    found = {flag: {"status": run(flag).status} for flag in ("-h", "--help", "--version", "help")}
    for name in COMMANDS:
        parameters = import_module(f"rulerun.cli.{name}").command.params
        arguments = [each for each in parameters if isinstance(each, click.Argument)]
        spellings = {f"argument {n}": each for n, each in enumerate(arguments, 1)} | {
            flag: each
            for each in parameters
            if isinstance(each, click.Option)
            for flag in (*each.opts, *each.secondary_opts)
        }
        found[name] = {"needs": [word for word, each in spellings.items() if each.required]}
        found |= {f"{name} {word}": _parameter(each) for word, each in spellings.items()}
    return found


def _parameter(parameter):
    facts = {"takes a value": not getattr(parameter, "is_flag", False)}
    if parameter.multiple or parameter.nargs == -1:
        facts["repeats"] = True
    if parameter.default and isinstance(parameter.default, str | int | float):
        facts["default"] = parameter.default
    if isinstance(parameter.type, click.Choice):
        facts["choices"] = [*parameter.type.choices]
    elif isinstance(parameter.type, click.types.IntParamType | click.types.FloatParamType):
        least, most = (getattr(parameter.type, end, None) for end in ("min", "max"))
        facts["least"] = -(2**64) if least is None else least
        facts["most"] = 2**64 if most is None else most
    return facts


def first_move(game, seed):
    """A user's own bot."""
    return lambda state: state.moves()[0]


def outputs():
    """The exit status of each sample command, and the keys and types of what it prints."""
    found = {}
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for name, text in _FILES.items():
            Path(name).write_text(text, encoding="utf-8")
        for line in _OUTPUTS:
            outcome = run(line)
            if line.endswith("csv"):
                keys = next(csv.reader(io.StringIO(outcome.out)))
            else:
                keys = sorted(set(_typed_keys(outcome.json)))
            found[line] = {"status": outcome.status, "keys": keys}
        record = json.loads(Path("game.json").read_text(encoding="utf-8"))
    return found | {"a record": {"keys": sorted(set(_typed_keys(record)))}}


def _typed_keys(value, path=""):
    """A null has no type, since a later release may have something to say there."""
    match value:
        case dict():
            for key, inner in value.items():
                yield f"{path}.{key}"
                yield from _typed_keys(inner, f"{path}.{key}")
        case list():
            for inner in value:
                yield from _typed_keys(inner, f"{path}[]")
        case bool() | str() | int() | float():
            yield f"{path}: {({bool: 'truth', str: 'text'}).get(type(value), 'number')}"


def resolved(game):
    """The rules with their parents merged in, as YAML nodes, which keep each value's spelling."""
    outcome = run(f"check --resolved '{game}'")
    assert outcome.status == 0, outcome.out + outcome.err
    return yaml.compose(outcome.out)


def declarations(game):
    """What a variant or a command line can name in a rule file: keys, players and options."""
    listed = run(f"list '{game}' --format json").json
    return {
        "keys": [key for key in _keys(resolved(game)) if not key.startswith(".tests")],
        "players": listed["players"],
        "options": {name: _option(each) for name, each in listed["options"].items()},
    }


def _keys(node, path=""):
    if isinstance(node, yaml.MappingNode):
        for key, inner in node.value:
            yield f"{path}.{key.value}"
            yield from _keys(inner, f"{path}.{key.value}")


def _option(listed):
    values = listed["values"].replace("any whole number", f"{-(2**64)}..{2**64}")
    if ends := re.search(r"(-?\d+)\.\.(-?\d+)$", values):
        return {"default": listed["default"], "least": int(ends[1]), "most": int(ends[2])}
    return {"default": listed["default"], "choices": values.split(", ")}


PARTS = {"python": python, "commands": commands, "outputs": outputs}
