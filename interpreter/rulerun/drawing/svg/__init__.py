"""A position as a picture that stands alone: no script, no style sheet and no ids."""

from rulerun.drawing.svg.dice import Throw
from rulerun.drawing.svg.picture import (
    count_badge,
    describe,
    dice_picture,
    player_picture,
    svg,
    swatches,
)

__all__ = ["Throw", "count_badge", "describe", "dice_picture", "player_picture", "svg", "swatches"]
