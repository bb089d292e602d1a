"""The `perft` kernel, which walks the game tree depth first.

    int64 perft(uint64 *stack, int64 room, uint64 *counts, int64 depth, int64 turns, int64 *stop)

The stack has `room` words, and holds a node for each move of the line being walked: a `Header`, a
position, then its moves. The caller puts a zeroed header and the first position at the bottom.
The result is an `Outcome`. After a fault, the first header has the place of the node at fault as
its `PARENT`, and that node's `TRIED` counts the move.
"""

from enum import IntEnum

from rulerun.core.program import Program
from rulerun.engine.native.abi import FAULT, STOP
from rulerun.engine.native.emit.assembly import FLAG, Function, Module
from rulerun.engine.native.emit.stepping import write_apply, write_count, write_moves
from rulerun.engine.native.layout import Layout


class Outcome(IntEnum):
    DONE = 0
    STOPPED = 1
    NO_ROOM = 2
    FAULTED = 3
    ENDLESS_TURN = 4


class Header(IntEnum):
    PARENT = 0
    LISTED = 1
    TRIED = 2
    DEPTH = 3  # the moves or turns that lead here
    WITHIN = 4  # the moves of this turn that lead here
    ANCHOR = 5  # an earlier node of this turn, by Brent's way of finding a cycle


def write_perft(module: Module, program: Program, layout: Layout) -> None:
    for write in (write_moves, write_count, write_apply):
        write(module, program, layout)
    code = module.function(
        "perft", "ptr %stack", "i64 %room", "ptr %counts", "i64 %depth", "i64 %turns", "ptr %stop"
    )
    _Walk(code, layout.words, program.most_moves).write()


class _Walk:
    def __init__(self, code: Function, words: int, most_moves: int) -> None:
        self._code, self._words, self._most_moves = code, words, most_moves
        self._node = code.variable(0)
        self._expand, self._onward = code.label("expand"), code.label("onward")

    def write(self) -> None:
        code, back = self._code, self._code.label("back")
        by_turns = code.compare("ne", "%turns", 0)

        code.begin(self._expand)
        node = code.get(self._node)
        # The weights are not wanted, and go where the next node will.
        needed = code.op("add", node, 2 * (len(Header) + self._words + self._most_moves))
        self._give_if(code.compare("ugt", needed, "%room"), Outcome.NO_ROOM)
        moves = self._moves(node)
        weights = code.item(moves, self._most_moves)
        listed = code.call("moves", f"ptr {self._position(node)}", f"ptr {moves}", f"ptr {weights}")
        self._set(node, Header.LISTED, listed)
        self._set(node, Header.TRIED, 0)

        code.begin(self._onward)
        self._give_if(code.compare("eq", code.watch("%stop"), STOP), Outcome.STOPPED)
        node = code.get(self._node)
        tried, listed = self._get(node, Header.TRIED), self._get(node, Header.LISTED)
        code.jump_if(code.compare("eq", tried, listed), back)
        self._set(node, Header.TRIED, code.op("add", tried, 1))
        child = code.op("add", code.op("add", node, len(Header) + self._words), listed)
        move = code.load(code.item(self._moves(node), tried))
        before, after = self._position(node), self._position(child)
        ended = code.call("apply", f"ptr {before}", f"i64 {move}", f"ptr {after}")
        with code.when(code.compare("eq", ended, FAULT), rare=True):
            self._set("0", Header.PARENT, node)
            code.give(Outcome.FAULTED.value)
        depth = self._get(node, Header.DEPTH)
        with code.when(code.op("and", by_turns, code.compare("eq", ended, 0), FLAG)):
            self._go_on_with_turn(node, child, depth)
        self._count(depth, "1")
        depth = code.op("add", depth, 1)
        code.jump_if(code.compare("eq", depth, "%depth"), self._onward)
        is_last = code.compare("eq", code.op("add", depth, 1), "%depth")
        with code.when(code.op("and", is_last, code.invert(by_turns), FLAG)):
            self._count(depth, code.call("count", f"ptr {after}"))
            code.jump(self._onward)
        self._descend(node, child, depth, "0", child)

        code.begin(back)
        self._give_if(code.compare("eq", node, 0), Outcome.DONE)
        code.set(self._node, self._get(node, Header.PARENT))
        code.jump(self._onward)

    def _go_on_with_turn(self, node: str, child: str, depth: str) -> None:
        code, anchor = self._code, self._get(node, Header.ANCHOR)
        word, head, differs = code.variable(0), code.label("compare"), code.label("differs")
        code.begin(head)
        at = code.get(word)
        self._give_if(code.compare("eq", at, self._words), Outcome.ENDLESS_TURN)
        old, new = (code.load(code.item(self._position(each), at)) for each in (anchor, child))
        code.jump_if(code.compare("ne", old, new), differs)
        code.add_to(word, 1)
        code.jump(head)
        code.begin(differs)
        before = self._get(node, Header.WITHIN)
        within = code.op("add", before, 1)
        doubled = code.compare("eq", code.op("and", within, before), 0)
        self._descend(node, child, depth, within, code.select(doubled, child, anchor))

    def _descend(self, node: str, child: str, depth: str, within: str, anchor: str) -> None:
        self._set(child, Header.PARENT, node)
        self._set(child, Header.DEPTH, depth)
        self._set(child, Header.WITHIN, within)
        self._set(child, Header.ANCHOR, anchor)
        self._code.set(self._node, child)
        self._code.jump(self._expand)

    def _count(self, depth: str, more: str) -> None:
        address = self._code.item("%counts", depth)
        self._code.store(address, self._code.op("add", self._code.load(address), more))

    def _give_if(self, flag: str, outcome: Outcome) -> None:
        with self._code.when(flag, rare=True):
            self._code.give(outcome.value)

    def _word(self, node: str, offset: int) -> str:
        return self._code.item(self._code.item("%stack", node), int(offset))

    def _get(self, node: str, field: Header) -> str:
        return self._code.load(self._word(node, field))

    def _set(self, node: str, field: Header, value: str | int) -> None:
        self._code.store(self._word(node, field), value)

    def _position(self, node: str) -> str:
        return self._word(node, len(Header))

    def _moves(self, node: str) -> str:
        return self._word(node, len(Header) + self._words)
