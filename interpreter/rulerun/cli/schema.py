"""`rulerun schema`."""

import click

from rulerun.cli.output import print_json


@click.command("schema")
def command() -> None:
    """Print the JSON Schema of rule files, for an editor's YAML support."""
    from rulerun.source.schema import published_schema

    print_json(published_schema())
