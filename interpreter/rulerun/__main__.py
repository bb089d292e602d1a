"""`python -m rulerun`."""

from rulerun.cli import main

if __name__ == "__main__":
    main()
