"""Where release 0.1.0 had this."""

from rulerun.selfplay.planes import Planes

__all__ = ["Planes"]
