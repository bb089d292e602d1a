"""`rulerun lsp`."""

import os
import signal

import click

from rulerun.cli.errors import INTERRUPTED


@click.command("lsp")
@click.option("--stdio", is_flag=True, expose_value=False, hidden=True)  # some clients pass it
def command() -> int:
    """Serve an editor by the Language Server Protocol, on standard input and output.

    The editor starts this command itself. It then shows what `rulerun check` finds as you type,
    completes keys and names, explains them on hover, and goes to where a name is declared.
    """
    from rulerun.lsp.server import serve

    # There is nothing to keep, and an orderly exit would wait for the thread that reads the input.
    signal.signal(signal.SIGINT, lambda *_: os._exit(INTERRUPTED))
    return 0 if serve() else 1  # as the protocol asks
