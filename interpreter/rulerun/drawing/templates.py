"""HTML pages from templates, in which text from a rule file stays text."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from rulerun.diagnostics import printable


def fill(template: Path, /, **values: object) -> str:
    """Every value is escaped, unless it is `Markup`."""
    environment = Environment(
        loader=FileSystemLoader(template.parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return printable(environment.get_template(template.name).render(values)) + "\n"
