"""Positions as text. tests/games/test_every_game.py holds the round trip for the shipped games."""

import json
import random
import re
from functools import cache
from pathlib import Path

import chess
import draughts
import pyffish
import pytest

import rulerun
from rulerun import IllegalPosition, Match, limits
from rulerun.engine.native import Native
from rulerun.engine.rng import stream
from rulerun.play import records
from rulerun.verify import check_file

CASES = Path(__file__).parent.parent / "compiler" / "cases"
KINGS = "white to move; white king on e1; black king on e8; castling = nowhere"

load = cache(rulerun.load)


def states_of(game, seed, length):
    match = Match(game, seed, length)
    while not match.is_over:
        match.play_random()
    return list(match.states)


@pytest.mark.parametrize("path", sorted(CASES.glob("*.game")), ids=lambda path: path.stem)
def test_every_part_of_the_language_makes_the_round_trip(path):
    game = rulerun.load(path)
    states = [game.start()]
    rng = random.Random(1)
    while len(states) < 25 and (moves := states[-1].moves()):
        try:
            states.append(states[-1].play(rng.choice(moves)))
        except rulerun.RuleError:  # these files are made for their own tests, not to be played
            break
    for state in states:
        assert game.start(position=state.position) == state


def uci(state, move):
    if move.action == "castle":
        return f"e{move.choices[0][1]}{move.choices[0]}"
    if move.action == "en_passant":
        return move.choices[0] + state.value("passed")
    return "".join(move.choices).replace("knight", "n")[:5]


def test_fen_is_that_of_python_chess():
    game, rng, seen = load("chess"), random.Random(3), set()
    for fen in chess.STARTING_FEN, "r3k2r/pPp1p1p1/8/1P1P1P2/2p1p1p1/8/P2P1P1P/R3K2R b KQkq - 3 9":
        board, state = chess.Board(fen), game.start(position=fen)
        while len(board.move_stack) < 25 and not state.is_over:
            assert state.declared_position.split()[:5] == board.fen().split()[:5]
            # Most programs write the square after any double step.
            read = game.start(position=board.fen(en_passant="fen"))
            assert read.declared_position == state.declared_position
            moves = {uci(read, move): move for move in read.moves()}
            assert set(moves) == {move.uci() for move in board.legal_moves}
            rare = [text for text, move in moves.items() if move.action != "move"]
            pawns = [text for text in moves if read.pieces(text[:2])[0].kind == "pawn"]
            text = rng.choice(rare or rng.choice([pawns, list(moves)]) or list(moves))
            seen.add(moves[text].action)
            board.push_uci(text)
            state = state.play(moves[text])
    assert seen == {"move", "en_passant", "promote", "castle"}


def test_a_changed_fen_is_refused_when_python_chess_finds_it_impossible():
    # Checks that no move could have given do no harm to play.
    harmless = chess.STATUS_IMPOSSIBLE_CHECK
    game, rng, verdicts = load("chess"), random.Random(0), []
    for _ in range(200):
        board = chess.Board("r3k2r/8/8/2Pp4/3pP3/8/8/R3K2R w - - 0 1")
        for _ in range(2):
            piece = chess.Piece.from_symbol(rng.choice("KQRBNPkqrbnp"))
            square = rng.choice([rng.randrange(64), rng.choice(list(board.piece_map()))])
            board.set_piece_at(square, rng.choice([piece, None]))
        rights = rng.choice(["-", "K", "q", "Qk"])
        passed = rng.choice(["-", "-", "-", "d6", "e3", "c6", "d3"])
        fen = f"{board.board_fen()} {rng.choice('wb')} {rights} {passed} 0 1"
        try:
            verdicts.append(bool(game.start(position=fen)))
        except IllegalPosition:
            verdicts.append(False)
        assert verdicts[-1] == (not chess.Board(fen).status() & ~harmless), fen
    assert 20 < sum(verdicts) < 180


@pytest.mark.parametrize("name", ["shogi", "xiangqi"])
def test_fairy_stockfish_finds_as_many_moves_in_what_is_written(name):
    game = load(name)
    for state in states_of(game, 1, 60)[::12]:
        text = state.declared_position
        if name == "shogi":  # it has the hands in brackets, and calls the first player white
            rows, turn, hands, _ = text.split()
            held = re.sub(r"(\d+)(\D)", lambda found: found[2] * int(found[1]), hands.strip("-"))
            text = f"{rows}[{held}] {'w' if turn == 'b' else 'b'} - - 0 1"
        assert len(pyffish.legal_moves(name, text, [])) == len(state.moves())


def test_the_sfen_with_the_most_moves():
    """The well-known record for shogi, of 593."""
    text = "R8/2K1S1SSk/4B4/9/9/9/9/9/1L1L1L3 b RBGSNLP3g3n17p 1"
    state = load("shogi").start(position=text)
    assert len(state.moves()) == 593
    assert state.declared_position == text


def test_reversi_is_read_from_a1_along_each_row():
    state = load("reversi").start(position=f"-OX{'-' * 60}X X")
    assert state.position == "black to move; black disc on c1 h8; white disc on b1"
    assert [str(move) for move in state.moves()] == ["place a1"]


PINNED = (
    "black to move; white rook on a1; white king on e1; black king on e7; castling = nowhere; "
    "quiet = 7; repetitions: 2; history: DpUPDCv2Apw CkSSMtAtd8M G/C/uO/iADA AdLjZF0aDKw "
    "DpUPDCv2Apw CkSSMtAtd8M G/C/uO/iADA AdLjZF0aDKw "
)
SHUFFLE = ["g1 f3", "g8 f6", "f3 g1", "f6 g8"]


def test_only_the_general_form_keeps_the_history():
    game = load("chess")
    match = Match(game, 0)
    match.play_all(SHUFFLE + SHUFFLE[:3])
    assert game.start(position=match.state.position).play("f6 g8").result.status == "drawn"
    assert not game.start(position=match.state.declared_position).play("f6 g8").is_over


def test_a_history_that_was_written_earlier_still_counts():
    """Records hold these hashes, so the way that a position is hashed must not change."""
    state = load("chess").start(position=PINNED)
    assert state.play("e7 e8").result.status == "drawn"
    assert not state.play("e7 d8").is_over


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("chess", "", "not of the form `{rows} {turn}"),
        ("chess", "8/8/8/8/8/8/8 w - -", "7 rows"),
        ("chess", "4k4/8/8/8/8/8/8/4K3 w - -", "row 8, `4k4`, has 9 cells, not 8"),
        ("chess", "4k3/8/8/8/8/8/8/4K2X w - -", "`X` is no piece"),
        ("chess", "4k3/8/8/8/8/8/8/4K3 x - -", "the turn is `w` or `b`, not `x`"),
        ("chess", "4k3/8/8/8/8/8/8/4K3 w A -", "`castling` is written with"),
        ("chess", "4k3/8/8/8/8/8/8/4K3 w - e9", "no cell is called `e9`"),
        ("chess", "4k3/8/8/8/8/8/8/4K3 w - - 101 1", "from 0 to 100, not `101`"),
        ("chess", "4k3/8/8/8/8/8/8/4K3 w - - 0 x", "where a number belongs"),
        ("chess", "8/8/8/8/8/8/8/4K3 w - -", "exactly one king"),
        ("chess", f"{KINGS}; white rook on e2", "not to move is in check"),
        ("chess", f"{KINGS}; black rook on a3; white pawn on a3", "share a square"),
        ("chess", f"{KINGS}; white pawn on a3 a3", "a3 holds at most 1 `white pawn`, not 2"),
        ("chess", f"{KINGS.replace('nowhere', 'b1')}; white rook on b1", "in a corner"),
        ("chess", f"{KINGS}; white pwan on a3", "did you mean `white pawn`"),
        ("chess", f"{KINGS}; quiet = 1; quiet = 2", "`quiet` is given twice"),
        ("chess", f"{KINGS}; history: ATkHZq", "cut off or damaged"),
        ("chess", f"{KINGS}; history: {'/' * 11}", "cut off or damaged"),
        ("chess", f"{KINGS}; winners: white", "only a game that is `over`"),
        ("chess", "white king on e1", "must begin with whose turn it is"),
        ("chess", "lot", "no lot is drawn"),
        ("chess", "over", "needs its `ending:`"),
        ("chess", "over; ending: 1; winners: white black", "is a draw"),
        ("shogi", "4k4/9/9/9/9/9/9/9/4K4 b 19P", "at most 18"),
        ("shogi", "4k4/9/9/9/9/9/9/9/4K4 b +P", "promoted piece is in hand"),
        ("shogi", "P3k4/9/9/9/9/9/9/9/4K4 b -", "never move again"),
        ("xiangqi", "4k4/9/9/9/9/9/9/9/9/4K4 w", "not to move is in check"),
        ("tak", "white to move; white flat on a1*30; black flat on a1*30", "a1"),
        ("draughts", "B:W33:B1", "`33` is no piece on a cell"),
        ("draughts", "B:W1:B1", "share a cell"),
        ("draughts", "black to move; black man on a2", "light cell"),
        ("tic-tac-toe", "x to move; x mark on a1; o mark on a1", "share a cell"),
        ("sputnik", "red to move; out: red 1", "red is out"),
        ("sputnik", "red to move in jump", "no phase is called `jump`"),
        ("ur", "light to move in race", "this phase needs the value of"),
        ("tic-tac-toe", "x to move; history: AAAAAAAAAAA", "has no `history:`"),
        ("tic-tac-toe", "x to move; \x1b[0m", "neither `PIECE on CELLS`"),
    ],
)
def test_a_wrong_text_is_refused_with_its_cause(name, text, cause):
    with pytest.raises(IllegalPosition) as refusal:
        load(name).start(position=text)
    assert cause in str(refusal.value)
    assert str(refusal.value).isprintable()


def test_a_text_past_the_limit_is_refused():
    with pytest.raises(IllegalPosition, match=limits.POSITION_TEXT.about):
        load("nim").start(position=" " * (limits.POSITION_TEXT.value + 1))


def outcome(engine, position, seed):
    try:
        return engine.playout(position, stream(seed, 0), 8)
    except rulerun.RuleError as error:
        return error.diagnostics[0].code


@pytest.mark.parametrize("name", ["sputnik", "ur", "kalah", "draughts", "tak", "amazons"])
def test_a_damaged_text_is_refused_or_plays_alike_in_both_engines(name):
    game, rng, accepted = load(name), random.Random(2), 0
    native = Native.of(game._program)
    texts = [re.split(r"([ ;*])", state.position) for state in states_of(game, 2, 30)]
    spare = [word for words in texts for word in words] + ["-1", "0", "9", "nowhere", ""]
    spare += [cell.name for cell in game._program.board.cells] * 20
    for seed in range(120):
        words = list(rng.choice(texts))
        words[rng.randrange(0, len(words), 2)] = rng.choice(spare)
        try:
            state = game.start(position="".join(words))
        except IllegalPosition:
            continue
        accepted += 1
        assert game.start(position=state.position) == state
        if not state.is_over:
            position = state._position
            assert outcome(native, position, seed) == outcome(game._engine, position, seed)
    assert 0 < accepted < 120


def test_a_variant_is_not_broken_by_what_it_inherits(tmp_path):
    path = tmp_path / "three.game"
    setup = "put disc of black on d5 or e4\n  put disc of white on d4 or e5\n  put wall on a1"
    path.write_text(f"extends: reversi\npieces: {{wall: {{}}}}\nsetup: |\n  {setup}\n")
    assert not check_file(path).diagnostics
    start = rulerun.load(path).start()
    assert start.declared_position is None
    assert start.game.start(position=start.position) == start


def test_a_record_holds_where_its_match_started():
    game, text = load("tic-tac-toe"), "o to move; x mark on a1 b1; o mark on b2"
    match = Match(game, 0, position=text)
    match.play_all("c3, c1")
    record = json.loads(records.dumps(match))
    assert (record["version"], record["position"]) == (2, text)
    assert records.loads(json.dumps(record)).states == match.states
    for altered, cause in (
        (text.replace("b2", "a3"), "were altered"),
        ("o to move in go", "no phase"),
    ):
        with pytest.raises(rulerun.RecordError, match=cause):
            records.loads(json.dumps(record | {"position": altered}))


def test_the_usual_start_needs_no_new_version_of_the_record():
    record = json.loads(records.dumps(Match(load("chess"), 0, position=chess.STARTING_FEN)))
    assert record["version"] == 1
    assert "position" not in record


@pytest.mark.parametrize("engine", ["reference", "native"])
def test_a_playtest_starts_there(engine):
    """Whichever of the two cells x takes, it makes a line."""
    text = "x to move; x mark on a1 b1 a2; o mark on b2 c2 b3 c3"
    playtest = rulerun.simulate(load("tic-tac-toe"), 50, position=text, engine=engine)
    assert (playtest.wins["x"], playtest.mean_moves) == (50, 1)
    assert playtest.match().position == playtest.as_dict()["start"] == text


def test_a_finished_game_is_not_playtested():
    with pytest.raises(IllegalPosition, match="the game is over"):
        rulerun.simulate(load("chess"), position="7k/6Q1/6K1/8/8/8/8/8 b - -")


@pytest.mark.parametrize(
    ("name", "variant"),
    [
        ("draughts", "english"),
        ("international-draughts", "standard"),
        ("russian-draughts", "russian"),
    ],
)
def test_the_fen_of_pdn_is_that_of_pydraughts(name, variant):
    game, rng, board = load(name), random.Random(0), draughts.Board(variant)
    assert game.start(position=board.fen) == game.start()
    for _ in range(12):
        board.push(rng.choice(board.legal_moves()))
    written = game.start(position=board.fen).declared_position
    assert draughts.Board(variant, written).fen == board.fen


def test_a_list_of_pieces_has_runs_and_kings():
    """Cell 1 is b10, 5 is j10 and 46 is a1."""
    state = load("international-draughts").start(position="B:B1-2,K5:WK46.")
    assert (
        state.position == "black to move; black man on b10 d10; white king on a1; black king on j10"
    )
    assert state.declared_position == "B:WK46:B1,2,K5"


def test_the_middle_of_a_jump_has_no_fen():
    state = load("draughts").start(
        position="black to move; black man on a1 g1; white man on b2 d4 f2"
    )
    assert state.declared_position
    assert state.play("jump a1 c3").declared_position is None
