"""HTML pages from templates, in which text from a rule file stays text."""

from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from rulerun.diagnostics import printable


def fill(template: Path, /, **values: object) -> str:
    """Every value is escaped, unless it is `Markup`."""
    found = _environment(template.parent).get_template(template.name)
    return printable(found.render(values)) + "\n"


@cache
def _environment(folder: Path) -> Environment:
    return Environment(
        loader=FileSystemLoader(folder),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
