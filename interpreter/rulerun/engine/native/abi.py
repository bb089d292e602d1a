"""The C interface of a game's kernels.

Every argument and result is 64 bits wide. Kernels keep no state, so any number of threads may call
them at once.

A **position** is `Native.words` words. Equal positions have equal words, so they can be hashed and
compared as they are; a finished game may be all zeros. Only two fields have a fixed place:

    stage   = (position[0] & STAGE_MASK) - 1            # -1 once the game is over
    winners = position[0] >> WINNERS_SHIFT & SEATS_MASK  # a bit for each seat; 0 in a draw

A **move** is an opaque word, good only in the position that it was listed for. The **rng** is the
state of `engine.rng.Rng`.

    int64 moves(const uint64 *position, int64 *moves, int64 *weights, int64 room)
        Lists the moves in the reference engine's order and returns how many; 0 once the game is
        over, and `NO_ROOM` if there are more than the `room` that each buffer has. `weights` is
        written only in a chance stage.

    int64 candidates(const uint64 *position, int64 *moves, int64 *weights, int64 room)
        The same for the moves that random play draws from, in a stage that has `candidates`.

    int64 count(const uint64 *position)
        How many moves there are.

    int64 apply(const uint64 *position, int64 move, uint64 *after)
        Returns 1 if a turn ended, 0 if not, or `FAULT`, which leaves `after` as it was. `after`
        may be `position`.

    int64 playout(uint64 *position, uint64 *rng, int64 limit)
        Plays at random, in place, until the game is over or `limit` moves are made. Returns the
        number of moves, or `FAULT`, which leaves the position and the rng as they were.

    int64 evaluate(const uint64 *position, int64 seat, const int64 *unused)
        The rule file's `evaluate` for that seat. It is 0 if the steps run out.

The kernel `batch` is called through `Native.simulate`.
"""

from typing import Literal, TypeAlias

Kernel: TypeAlias = Literal["moves", "candidates", "count", "apply", "playout", "evaluate", "batch"]

FAULT = -1
NO_ROOM = -2

# The room for moves to try first. A bound on the moves of any position may be far too high.
FIRST_ROOM = 256

STAGE_MASK = (1 << 24) - 1
WINNERS_SHIFT = 24
SEATS_MASK = (1 << 8) - 1

# What `batch` watches for, in a word that another thread may write.
STOP = -1
