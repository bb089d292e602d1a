"""The `rulerun` command, and `python -m rulerun`."""

import sys


def main() -> None:
    try:
        from rulerun import cli

        if sys.platform == "win32":
            from rulerun.cli import windows

            windows.prepare()
        cli.main()
    except KeyboardInterrupt:  # so soon that the command line was not there to hear it
        sys.exit(130)


if __name__ == "__main__":
    main()
