import pytest

from rulerun.selfplay.actions import ActionNumbers
from tests.shipped_games import load, some_states

QUEEN_MOVES = 2940  # on an empty board of 10 by 10
DIAGONAL_MOVES = QUEEN_MOVES - 100 * 18


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("amazons", QUEEN_MOVES + 100),  # and the arrow
        ("breakthrough", 2 * 7 * (8 + 7 + 7)),  # for each side and row: ahead, left and right
        ("connect-four", 42),
        # A jump passes at least one square, where a step may go to any of 4 * 9 * 9 neighbours.
        ("international-draughts", DIAGONAL_MOVES + DIAGONAL_MOVES - 4 * 9 * 9),
    ],
)
def test_compact_numbers_leave_out_what_the_geometry_forbids(name, count):
    assert len(ActionNumbers(load(name), compact=True)) == count


@pytest.mark.parametrize(
    "name", ["chess", "quoridor", "tak", "dominoes", "pentago", "sputnik-fleets"]
)
def test_every_legal_move_has_a_compact_number_in_the_order_of_the_full_ones(name):
    numbers = {}
    for state in some_states(name, 10):
        if state.game not in numbers:
            numbers[state.game] = ActionNumbers(state.game), ActionNumbers(state.game, compact=True)
        full, compact = numbers[state.game]
        texts = [compact.text(number) for number in sorted(compact.legal(state))]
        assert texts == [full.text(number) for number in sorted(full.legal(state))]
        assert state.is_chance or set(texts) == set(map(str, state.moves()))
