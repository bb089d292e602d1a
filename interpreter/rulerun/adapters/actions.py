"""Where release 0.1.0 had these."""

from rulerun.selfplay.actions import ActionNumbers, cells_in_order

__all__ = ["ActionNumbers", "cells_in_order"]
