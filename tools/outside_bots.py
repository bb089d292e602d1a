"""GNU Backgammon and Stockfish as agents. Debian has them as `gnubg` and `stockfish`."""

import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import rulerun
from rulerun.play import internal
from rulerun.search.agents import Agent
from rulerun.search.kernels import is_over, make_move, mover_of
from rulerun.search.runner import Runner

STOCKFISH_ELO, STOCKFISH_NODES = 1350, 10_000

# Runs inside gnubg: for each line of boards, their equities without the cube or any search.
_EVALUATOR = """
import json, sys, gnubg
for command in "set player 0 human", "set player 1 human", "new game":
    gnubg.command(command)
cube, context = gnubg.cubeinfo(), gnubg.evalcontext()
cube["jacoby"] = 0
context.update(cubeful=0, plies=0, noise=0.0)
for line in sys.stdin:
    boards = [tuple(map(tuple, board)) for board in json.loads(line)]
    print("equities", json.dumps([gnubg.evaluate(b, cube, context)[5] for b in boards]), flush=True)
"""


def _program(name: str) -> str:
    if found := shutil.which(name, path=f"{os.environ['PATH']}{os.pathsep}/usr/games"):
        return found
    raise SystemExit(f"{name} is not installed")


@contextmanager
def stockfish(game: rulerun.Game) -> Iterator[Agent]:
    """At the lowest rating that it offers."""
    import chess.engine

    with chess.engine.SimpleEngine.popen_uci(_program("stockfish"), timeout=120) as engine:
        engine.configure({"UCI_LimitStrength": True, "UCI_Elo": STOCKFISH_ELO})

        def choose(state: rulerun.State) -> rulerun.Move:
            board = chess.Board(state.declared_position)
            move = engine.play(board, chess.engine.Limit(nodes=STOCKFISH_NODES)).move
            return state.move(board.san(move))

        yield choose


@contextmanager
def gnubg(game: rulerun.Game) -> Iterator[Agent]:
    """It picks the end of the turn that its network likes best, which is its 0-ply player."""
    runner = Runner(internal.engine(game), "native")
    program, before, after = runner.program, runner.start.copy(), runner.start.copy()
    apply = runner.bind(_apply, runner.game, before, after)

    def ends(position, seat, seen):
        """Each new position in which the turn can end, with a first move that leads there."""
        for index, move in enumerate(runner.listed(position)):
            before[:] = position
            apply(move)
            if (reached := after.copy()).tobytes() not in seen:
                seen.add(reached.tobytes())
                if is_over(reached) or mover_of(runner.game, reached) != seat:
                    yield index, reached
                else:
                    yield from ((index, end) for _, end in ends(reached, seat, seen))

    def board(words, seat):
        position = runner.layout.unpack(words)
        return [
            [program.layers[each].height(position, bit) for bit in program.board.paths[each][1:]]
            for each in (seat, 1 - seat)  # the one who is to throw comes last
        ]

    def choose(state: rulerun.State) -> rulerun.Move:
        seat = internal.seat(state)
        found = list(ends(runner.pack(internal.position(state)), seat, set()))
        print(json.dumps([board(end, seat) for _, end in found]), file=process.stdin, flush=True)
        answer = next(line for line in process.stdout if "equities" in line)
        equities = json.loads(answer.partition("equities")[2])
        index = found[equities.index(min(equities))][0]
        return internal.named_move(state, internal.raw_moves(state)[index])

    with tempfile.TemporaryDirectory() as folder:
        (script := Path(folder, "evaluate.py")).write_text(_EVALUATOR)
        command = [_program("gnubg"), "--tty", "--quiet", "--no-rc", "--python", str(script)]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen(command, text=True, **pipes) as process:
            yield choose


def _apply(game, before, after, move):
    make_move(game, before, move, after)
