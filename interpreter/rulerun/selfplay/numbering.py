"""The action number of a packed move, in restricted Python."""

from typing import NamedTuple

import numpy as np

from rulerun.search.words import NONE, Indexes, Records

# A move's low bits, under the `mask`, count from its stage's `first` action.
STAGE = np.dtype([("first", "i8"), ("mask", "i8")])
# An action's numbers begin at `start`, and its choices are a run of fields.
ACTION = np.dtype([("start", "i8"), ("first", "i8"), ("stop", "i8")])
# What a field holds counts from the `first` of its `digits`.
FIELD = np.dtype([("shift", "i8"), ("mask", "i8"), ("first", "i8"), ("weight", "i8")])


class Numbering(NamedTuple):
    stages: Records
    actions: Records
    fields: Records
    digits: Indexes
    compact: Indexes  # by full number; empty if those are the ones in use


def number_of(numbering: Numbering, stage: int, move: int) -> int:
    own = numbering.stages[stage]
    action = numbering.actions[own["first"] + (move & own["mask"])]
    number = int(action["start"])
    for field in numbering.fields[action["first"] : action["stop"]]:
        digit = numbering.digits[field["first"] + (move >> field["shift"] & field["mask"])]
        number += int(field["weight"] * digit)
    if len(numbering.compact) != 0:
        number = int(numbering.compact[number])
        if number == NONE:  # `possible` is wrong, and no array may be indexed with this
            raise AssertionError
    return number
