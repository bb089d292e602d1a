"""`rulerun list`."""

import shutil
import textwrap
from collections.abc import Sequence

import click

from rulerun import shipped
from rulerun.cli.options import format_option, read_rules
from rulerun.cli.output import print_json, say
from rulerun.play.settings import option_text
from rulerun.resolve import Option, Rules, declare
from rulerun.source import read


@click.command("list")
@click.argument("name", metavar="[GAME]", required=False)
@format_option()
def command(name: str | None, output_format: str) -> None:
    """List the shipped games, or the players and options of one GAME."""
    if name is not None:
        document = read_rules(name)
        rules = declare(document.root)
        if output_format == "json":
            print_json(_entry(name, document.sources[0].name, rules))
        else:
            _describe(rules, document.sources[0].name)
        return
    games = {key: declare(read(path).root) for key, path in shipped.games().items()}
    if output_format == "json":
        paths = shipped.games()
        print_json({"games": [_entry(key, str(paths[key]), rules) for key, rules in games.items()]})
    else:
        _tabulate(games)


def _entry(name: str, file: str, rules: Rules) -> dict[str, object]:
    return {
        "name": name,
        "title": rules.name,
        "about": rules.about,
        "file": file,
        "players": list(rules.player_counts),
        "options": {
            key: {"about": option.about, "default": option.default, "values": _values(option)}
            for key, option in rules.options.items()
        },
    }


def _counts(counts: Sequence[int]) -> str:
    if len(counts) > 2 and counts[-1] - counts[0] == len(counts) - 1:
        return f"{counts[0]}-{counts[-1]}"
    return ",".join(map(str, counts))


def _values(option: Option) -> str:
    if option.choices:
        return ", ".join(map(option_text, option.choices))
    if isinstance(option.default, bool):
        return "true, false"
    numbers = "{}..{}".format(*option.range) if option.range else "any whole number"
    if isinstance(option.default, int):
        return numbers
    return "any word" if isinstance(option.default, str) else f"a list, each {numbers}"


def _width() -> int:
    return shutil.get_terminal_size((100, 24)).columns


def _tabulate(games: dict[str, Rules]) -> None:
    column = max(map(len, games)) + 2
    room = _width() - column - 9
    say(f"{'game':<{column}}players  {'about' if room > 20 else ''}".rstrip())
    for key, rules in games.items():
        about = textwrap.shorten(rules.about or "", room, placeholder="...") if room > 20 else ""
        say(f"{key:<{column}}{_counts(rules.player_counts):<9}{about}".rstrip())


def _describe(rules: Rules, file: str) -> None:
    def paragraph(text: str, indent: str = "") -> None:
        say(textwrap.fill(text, max(_width(), 20), initial_indent=indent, subsequent_indent="    "))

    paragraph(f"{rules.name}: {rules.about}" if rules.about else rules.name)
    say(f"File: {file}")
    usual = f", by default {rules.default_count}" if len(rules.player_counts) > 1 else ""
    paragraph(f"Players: {_counts(rules.player_counts)}{usual} ({', '.join(rules.player_names)})")
    if rules.options:
        say("Options:")
    for key, option in rules.options.items():
        paragraph(f"--set {key}={option_text(option.default)}  ({_values(option)})", "  ")
        if option.about:
            paragraph(option.about, "    ")
