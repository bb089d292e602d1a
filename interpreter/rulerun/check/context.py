"""The state of one compilation, and the scope of one rule within it."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Any, Literal, Protocol, TypeVar, cast

from rulerun import limits
from rulerun.check.board.geometry import Geometry
from rulerun.check.coercion import Operand
from rulerun.check.configuration import Configuration
from rulerun.check.rules import Rules
from rulerun.check.values import Value, only
from rulerun.core import build, ir
from rulerun.core.facts import domain_bounds, facts
from rulerun.diagnostics import Code, Diagnostic, RuleError, Span, past_limit
from rulerun.source.nodes import Node
from rulerun.syntax import tree

CIRCULAR = Code(
    "circular-definition",
    "Something is defined in terms of itself, directly or through other terms or `can`. "
    "Rules cannot recurse, which is why they always stop.",
)
NO_PLAYER = Code(
    "no-player",
    "This belongs to a player, but nothing says which. In `setup` and under `board` it is "
    "nobody's turn, so `my` and `me` mean nothing there.",
)

T = TypeVar("T")


@dataclass(frozen=True)
class Definition:
    name: str
    kind: str
    span: Span
    about: str = ""


@dataclass(frozen=True)
class Reference:
    """A use of a name. Built-ins and a grid's cells have no `definition`."""

    span: Span
    name: str
    kind: str
    definition: Span | None
    about: str = ""


@dataclass(frozen=True)
class Declared:
    """A piece, variable, term, table, set of dice or region: these share one namespace."""

    definition: Definition
    node: Node
    parameters: tuple[tree.Name, ...] = ()


@dataclass(frozen=True)
class Binding:
    """A name given inside a rule. `value` is None if its definition had an error."""

    definition: Definition
    value: Value | None


class Environment(Protocol):
    """The parts of a game that rules read, and that are themselves defined by rules."""

    def geometry(self) -> Geometry: ...
    def names_a_cell(self, name: str) -> bool: ...
    def paths(self, span: Span) -> tuple[tuple[int, ...], ...]: ...
    def is_circular(self) -> bool: ...
    def seat(self, player: int, span: Span) -> int: ...
    def facing(self, player: int, span: Span) -> tuple[int, int]: ...
    def region(self, declared: Declared) -> int: ...
    def dice(self, declared: Declared) -> Value: ...
    def can(self, action: tree.Name, player: int, phase: str | None) -> ir.Expr: ...
    def remembered(self, name: tree.Name, phase: str | None) -> Value: ...


def already_reported() -> RuleError:
    """Abandons a rule that depends on something whose error has been reported."""
    return RuleError([])


def too_slow(span: Span, work: int) -> RuleError:
    hint = (
        f"this could take {work:,}: each choice, `where`, `sum` and `for` multiplies the cost "
        "of what follows it, and a term is worked out again at every use"
    )
    return past_limit(span, limits.WORK, hint)


class _Memo(Enum):
    PENDING = auto()
    FAILED = auto()


class Context:
    game: Environment

    def __init__(self, rules: Rules, configuration: Configuration) -> None:
        self.rules = rules
        self.configuration = configuration
        self.players = rules.player_names[: configuration.players]
        self.seats = range(configuration.players)
        self.sides = rules.players.sides[: configuration.players]
        self.declared: dict[str, Declared] = {}
        self.chosen: dict[str, Definition] = {}
        self.unreadable: set[str] = set()
        self.definitions: dict[Span, Definition] = {}
        self.references: dict[Span, Reference] = {}
        self.diagnostics: dict[tuple[str, Span], Diagnostic] = {}
        self.slots: list[ir.Slot] = []
        self.out: tuple[ir.Slot, ...] = ()
        self._active: list[ir.Expr] = [build.TRUE for _ in self.seats]
        self.locals = self.most_locals = 0
        self._depth = self._bytes = self._expansion = self._folding = self._kept = 0
        self._exhausted = False
        self._memo: dict[Hashable, Any] = {}

    def report(self, error: RuleError) -> None:
        for diagnostic in error.diagnostics:
            if len(self.diagnostics) < limits.ERRORS.value:
                self.diagnostics.setdefault((diagnostic.code, diagnostic.span), diagnostic)
        # Whoever recovers from this reports it in turn, so it goes all the way out.
        if len(self.diagnostics) >= limits.ERRORS.value:
            self.raise_errors()

    @contextmanager
    def recovering(self) -> Iterator[None]:
        """Notes an error and carries on after the block, so that one run finds them all."""
        try:
            yield
        except RuleError as error:
            self.report(error)

    def raise_errors(self) -> None:
        if found := self.diagnostics.values():
            raise RuleError(sorted(found, key=lambda d: (d.file, d.span.start)))

    def once(self, key: Hashable, what: str, span: Span, make: Callable[[], T]) -> T:
        """Works something out when it is first needed, so that keys may come in any order."""
        if key not in self._memo:
            self._memo[key] = _Memo.PENDING
            try:
                self._memo[key] = make()
            except RuleError as error:
                self.report(error)
                self._memo[key] = _Memo.FAILED
        if self._memo[key] is _Memo.PENDING:
            raise CIRCULAR.error(span, f"{what} is defined in terms of itself")
        if self._memo[key] is _Memo.FAILED:
            raise already_reported()
        return cast(T, self._memo[key])

    def define(self, name: str, kind: str, span: Span, about: str = "") -> Definition:
        return self.definitions.setdefault(span, Definition(name, kind, span, about))

    def refer(self, span: Span, to: Definition) -> None:
        self.references[span] = Reference(span, to.name, to.kind, to.span, to.about)

    def slot(
        self,
        name: str,
        shape: Literal["number", "set", "counters"],
        span: Span,
        low: int = 0,
        high: int = 0,
        start: int = 0,
    ) -> ir.Slot:
        width = 1 if shape == "number" else self.game.geometry().board.width
        if shape == "set":
            high = self.game.geometry().board.mask
        size = 1 if shape == "set" else 8 * (max(abs(low), high).bit_length() // 8 + 1)
        self._bytes += -(-width * size // 8)
        if self._bytes > limits.POSITION.value:
            raise self._give_up(span, limits.POSITION)
        self.slots.append(ir.Slot(len(self.slots) + 1, name, shape, low, high, start))
        return self.slots[-1]

    def local(self, low: int, high: int, is_set: bool = False) -> ir.Local:
        self.locals += 1
        self.most_locals = max(self.most_locals, self.locals)
        return ir.Local(self.locals - 1, is_set, low, high)

    def local_over(self, domain: ir.Domain) -> ir.Local:
        return self.local(*domain_bounds(domain))

    def is_active(self, seat: int) -> ir.Expr:
        return self._active[seat]

    def allow_elimination(self, span: Span) -> None:
        """Gives each player a slot for the order in which they go out."""
        last = len(self.seats)
        self.out = tuple(self.slot(f"{p} is out", "number", span, 0, last) for p in self.players)
        self._active = [build.compare("==", ir.Load(slot), build.ZERO) for slot in self.out]

    @contextmanager
    def deeper(self, span: Span, levels: int = 1) -> Iterator[None]:
        """Blocks and expressions share one depth, which keeps every pass within Python's stack."""
        if self._depth + levels > limits.RULE_DEPTH.value:
            raise past_limit(span, limits.RULE_DEPTH)
        self._depth += levels
        try:
            yield
        finally:
            self._depth -= levels

    def spend(self, span: Span, operations: int = 1) -> None:
        """Counts towards the size of the rules when written out."""
        self._expansion += operations
        if self._exhausted or self._expansion > limits.WRITTEN_OUT.value:
            raise self._give_up(span, limits.WRITTEN_OUT)

    def keep(self, span: Span, operations: int) -> None:
        """Counts towards the size of the finished program, in which terms are written out."""
        self._kept += operations
        if self._kept > limits.EXPANSION.value:
            raise self._give_up(span, limits.EXPANSION)

    def start_afresh(self) -> None:
        """For each rule of a file's tests: a new budget, and no memory of earlier errors."""
        self._expansion = self._folding = self._kept = 0
        self._exhausted = False
        self.diagnostics.clear()
        self.unreadable.clear()
        self._memo = {key: made for key, made in self._memo.items() if made is not _Memo.FAILED}

    def afford(self, expr: ir.Expr, span: Span) -> ir.Expr:
        """Refuses an expression that is too big to keep or too slow to run."""
        known = facts(expr)
        if known.size > limits.EXPANSION.value:
            raise self._give_up(span, limits.EXPANSION)
        if known.depth > limits.RULE_DEPTH.value:
            raise past_limit(span, limits.RULE_DEPTH)
        if known.work > limits.WORK.value:
            raise too_slow(span, known.work)
        if not known.is_set and max(-known.low, known.high) > limits.INTERMEDIATE.value:
            raise past_limit(span, limits.INTERMEDIATE)
        return expr

    def afford_loop(self, loop: ir.Expr, span: Span) -> None:
        """A loop that reads no slot will be run by the checker, so all such share one budget."""
        known = facts(self.afford(loop, span))
        if known.is_fixed:
            self._folding += known.work
            if self._folding > limits.WORK.value:
                raise self._give_up(span, limits.WORK)

    def _give_up(self, span: Span, limit: limits.Limit) -> RuleError:
        first, self._exhausted = not self._exhausted, True
        return past_limit(span, limit) if first else already_reported()


@dataclass(frozen=True)
class Scope:
    """`subject` is the player that a `where` or `highest` is asking about.

    A term sees its own parameters and the action's `choices`, but not the `names` around its use.
    """

    context: Context
    me: int | None = None
    phase: str | None = None
    choices: dict[str, Binding] = field(default_factory=dict)
    names: dict[str, Binding] = field(default_factory=dict)
    it: Value | None = None
    subject: int | None = None
    terms: tuple[str, ...] = ()

    def naming(self, name: tree.Name, kind: str, value: Value | None) -> "Scope":
        binding = Binding(self.context.define(name.text, kind, name.span), value)
        if kind == "choice":
            return replace(self, choices={**self.choices, name.text: binding})
        return replace(self, names={**self.names, name.text: binding})

    def given(self, name: tree.Name, value: Value) -> "Scope":
        """With a name that the language provides here, and the author need not use."""
        binding = Binding(Definition(name.text, "face", name.span), value)
        return replace(self, names={**self.names, name.text: binding})

    def about(self, sort: Literal["player", "direction"], member: int) -> "Scope":
        """With `it` standing for one player or direction."""
        subject = member if sort == "player" else self.subject
        return replace(self, it=only(sort, member), subject=subject)

    def mover(self, span: Span) -> int:
        if self.me is None:
            raise NO_PLAYER.error(
                span,
                f"`{span.text}` needs a player, but it is nobody's turn here",
                "say whose with `of` and a player, or go through them with `for p in players`",
            )
        return self.me


Want = Literal["player", "direction", "number", "cell"] | None


class Lower(Protocol):
    def __call__(self, node: tree.Expression, scope: Scope, want: Want = None) -> Operand: ...
