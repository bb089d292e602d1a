"""Writing LLVM assembly. Values, types and labels are all text; none of it comes from a user.

Lines are written directly because `llvmlite.ir` takes longer to build a kernel than LLVM takes to
optimise it, and the text is needed on every run, to look the kernel up in the cache.
"""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

WORD = "i64"
FLAG = "i1"
LANES = 4  # directions that are worked on at once, where `Features.lanes` allows

_SPARE_STACK = 64 * 1024  # a thread may have as little as 512 KB in all

_METADATA = """\
!0 = !{}
!1 = !{!"branch_weights", i32 1, i32 2000}
"""


@dataclass(frozen=True)
class Features:
    """What the processor does quickly. Every choice gives the same results."""

    deposit: bool = False  # BMI2's `pdep`
    lanes: bool = False  # shifting each word of a vector by its own amount
    counts: bool = False  # counting the bits of a word
    wide_product: bool = True  # the high word of a product, which WebAssembly lacks


@dataclass(frozen=True)
class Variable:
    """A place on the stack, which LLVM turns into a register where it can."""

    address: str
    type: str


class Module:
    def __init__(self, features: Features) -> None:
        self.features = features
        self._functions: list[Function] = []
        self._declarations: dict[str, str] = {}
        self.routines: dict[Hashable, str] = {}  # the names of shared functions, by what they do
        self.called: set[str] = set()  # the parts of the program that it needs
        self.faults: dict[Hashable, int] | None = None  # their numbers, if `notes` are kept
        self._tables: dict[bytes, str] = {}

    def function(self, name: str, *parameters: str, result: str = WORD) -> "Function":
        """Each parameter is a type and a name. LLVM may not turn a loop into a library's call."""
        self._functions.append(Function(self, name, [*parameters], result))
        return self._functions[-1]

    def declare(self, result: str, name: str, parameters: Sequence[str]) -> None:
        self._declarations[name] = f"declare {result} @{name}({', '.join(parameters)})"

    def table(self, content: bytes) -> str:
        return self._tables.setdefault(content, f"@table{len(self._tables)}")

    def text(self) -> str:
        defined = {function.name for function in self._functions}
        lines = [line for name, line in self._declarations.items() if name not in defined]
        for content, name in self._tables.items():
            escaped = "\\" + content.hex("\\")
            lines.append(f'{name} = private constant [{len(content)} x i8] c"{escaped}", align 32')
        for function in self._functions:
            lines.extend(function.lines())
        return "\n".join([*lines, _METADATA])


class Function:
    """Instructions are added to the open block. With none open, they are unreachable."""

    def __init__(self, module: Module, name: str, parameters: list[str], result: str) -> None:
        self.module = module
        self._parameters = parameters
        self.name, self.result = name, result
        self.is_local = False  # to its module
        self._stack: list[str] = []
        self._body: list[str] = []
        self._names = 0
        self._spare = _SPARE_STACK
        self.is_open = True

    def lines(self) -> list[str]:
        ending = ["unreachable"] if self.is_open else []
        signature = f"{self.result} @{self.name}({', '.join(self._parameters)})"
        head = f'define {"internal " * self.is_local}{signature} nounwind "no-builtins" {{'
        return [head, "entry:", *self._stack, *self._body, *ending, "}"]

    def takes(self, *parameters: str) -> None:
        self._parameters += parameters

    def label(self, purpose: str) -> str:
        self._names += 1
        return f"{purpose}.{self._names}"

    def begin(self, label: str) -> None:
        """Opens a block, into which the one before it falls."""
        self.jump(label)
        self._body.append(f"{label}:")
        self.is_open = True

    def do(self, instruction: str) -> None:
        if not self.is_open:
            self.begin(self.label("dead"))
        self._body.append(instruction)

    def value(self, instruction: str) -> str:
        self._names += 1
        name = f"%v{self._names}"
        self.do(f"{name} = {instruction}")
        return name

    def leave(self, instruction: str) -> None:
        if self.is_open:
            self._body.append(instruction)
            self.is_open = False

    def jump(self, label: str) -> None:
        self.leave(f"br label %{label}")

    def branch(
        self, flag: str, then: str, otherwise: str, *, rare: bool = False, whole: bool = False
    ) -> None:
        """With `whole`, LLVM may not give each part of the condition a branch of its own."""
        weights = ", !prof !1" if rare else ", !unpredictable !0" * whole
        self.leave(f"br i1 {flag}, label %{then}, label %{otherwise}{weights}")

    def jump_if(self, flag: str, label: str, *, rare: bool = False) -> None:
        onward = self.label("on")
        self.branch(flag, label, onward, rare=rare)
        self.begin(onward)

    def switch(self, value: str, labels: dict[int, str], otherwise: str) -> None:
        cases = " ".join(f"i64 {case}, label %{label}" for case, label in labels.items())
        self.leave(f"switch i64 {value}, label %{otherwise} [{cases}]")

    def give(self, value: str | int) -> None:
        self.leave(f"ret {self.result} {value}")

    @contextmanager
    def when(self, flag: str, *, rare: bool = False) -> Iterator[None]:
        then, after = self.label("then"), self.label("after")
        self.branch(flag, then, after, rare=rare)
        self.begin(then)
        yield
        self.begin(after)

    def op(self, operation: str, left: str | int, right: str | int, type: str = WORD) -> str:
        return self.value(f"{operation} {type} {left}, {right}")

    def compare(self, relation: str, left: str | int, right: str | int, type: str = WORD) -> str:
        return self.value(f"icmp {relation} {type} {left}, {right}")

    def invert(self, flag: str) -> str:
        return self.op("xor", flag, "true", FLAG)

    def select(self, flag: str, chosen: str | int, otherwise: str | int, type: str = WORD) -> str:
        """Stays free of branches: what happens in a random game cannot be predicted."""
        if chosen == otherwise:
            return str(chosen)
        return self.value(
            f"select i1 {flag}, {type} {chosen}, {type} {otherwise}, !unpredictable !0"
        )

    def cast(
        self, how: Literal["zext", "sext", "trunc", "bitcast"], value: str, old: str, new: str
    ) -> str:
        return value if old == new else self.value(f"{how} {old} {value} to {new}")

    def call(self, name: str, *arguments: str, result: str = WORD) -> str:
        return self.value(f"call {result} @{name}({', '.join(arguments)})")

    def intrinsic(self, result: str, name: str, *arguments: tuple[str, str | int]) -> str:
        self.module.declare(result, f"llvm.{name}", [type for type, _ in arguments])
        listed = ", ".join(f"{type} {value}" for type, value in arguments)
        return self.value(f"call {result} @llvm.{name}({listed})")

    def extreme(
        self, which: Literal["smin", "smax", "umin", "umax"], left: str | int, right: str | int
    ) -> str:
        return self.intrinsic(WORD, f"{which}.i64", (WORD, left), (WORD, right))

    def copy(self, target: str, source: str, size: int) -> None:
        name = "llvm.memcpy.p0.p0.i64"
        self.module.declare("void", name, ["ptr", "ptr", WORD, FLAG])
        self.do(f"call void @{name}(ptr {target}, ptr {source}, i64 {size}, i1 false)")

    def reserve(self, type: str) -> str:
        return self.at_entry(f"alloca {type}, align 32")

    def at_entry(self, instruction: str) -> str:
        """A value that is worked out as the function begins, and so can be used anywhere in it."""
        self._names += 1
        self._stack.append(f"%s{self._names} = {instruction}")
        return f"%s{self._names}"

    def within(self, base: str, word: int, type: str) -> Variable:
        """A place in reserved or given memory, as a variable of its own."""
        return Variable(self.at_entry(f"getelementptr i64, ptr {base}, i64 {word}"), type)

    def can_spare(self, size: int) -> bool:
        """Claims so many bytes of the stack for something that the kernel could do without."""
        if size > self._spare:
            return False
        self._spare -= size
        return True

    def variable(self, first: str | int | None = None, type: str = WORD) -> Variable:
        variable = Variable(self.reserve(type), type)
        if first is not None:
            self.set(variable, first)
        return variable

    def lasting(self, first: str | int, type: str = WORD) -> Variable:
        """A variable that takes its first value when the function is called, not here."""
        variable = self.variable(type=type)
        self.set_at_entry(variable, first)
        return variable

    def set_at_entry(self, variable: Variable, value: str | int) -> None:
        self._stack.append(f"store {variable.type} {value}, ptr {variable.address}")

    def get(self, variable: Variable) -> str:
        return self.load(variable.address, variable.type)

    def set(self, variable: Variable, value: str | int) -> None:
        self.store(variable.address, value, variable.type)

    def add_to(self, variable: Variable, amount: str | int) -> None:
        self.set(variable, self.op("add", self.get(variable), amount))

    def item(self, base: str, index: str | int, type: str = WORD) -> str:
        """The address of an array's item."""
        return self.value(f"getelementptr {type}, ptr {base}, i64 {index}")

    def load(self, address: str, type: str = WORD) -> str:
        return self.value(f"load {type}, ptr {address}, align 1")

    def store(self, address: str, value: str | int, type: str = WORD) -> None:
        self.do(f"store {type} {value}, ptr {address}, align 1")

    def watch(self, address: str) -> str:
        """Reads a word that another thread may change."""
        return self.value(f"load atomic i64, ptr {address} monotonic, align 8")

    def splat(self, word: str, lanes: int, item: str = WORD) -> str:
        type = f"<{lanes} x {item}>"
        first = self.value(f"insertelement {type} poison, {item} {word}, i32 0")
        return self.value(
            f"shufflevector {type} {first}, {type} poison, <{lanes} x i32> zeroinitializer"
        )

    def reduce(self, operation: Literal["or", "add"], value: str, lanes: int) -> str:
        name = f"vector.reduce.{operation}.v{lanes}i64"
        return self.intrinsic(WORD, name, (vector(lanes), value))


def vector(lanes: int) -> str:
    return f"<{lanes} x i64>"


def vector_of(items: Sequence[int], type: str = WORD) -> str:
    return "<" + ", ".join(f"{type} {item}" for item in items) + ">"
