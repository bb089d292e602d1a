"""Translates a function, and all that it calls, into one LLVM function:

    int64 run(int64 *block, int64 number...)

The block has a word for the result, then one for each part of the leading arguments. Any further
arguments are integers, and are passed as they are. `run` returns 0, or the number from 1 of the
exception that was raised.

There is one walk over the syntax tree. A call is translated where it stands, with the values that
it is given, so types need no inference and the annotations are left to the type checker.
"""

import ast
import builtins
import inspect
import linecache
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from types import FunctionType
from typing import Any

from rulerun.engine.native.emit.assembly import Features, Function, Module
from rulerun.engine.native.restricted import arithmetic, memory
from rulerun.engine.native.restricted.builtins import BUILTINS
from rulerun.engine.native.restricted.memory import Item, Local
from rulerun.engine.native.restricted.values import (
    BOOL,
    FLOAT,
    INT,
    NOTHING,
    Array,
    Constant,
    Operand,
    Range,
    Tuple,
    Type,
    Untranslatable,
    Value,
    as_value,
    parts_of,
)

ENTRY = "run"


@dataclass(frozen=True)
class Translation:
    """`numbers` counts the arguments of `run` after the block."""

    text: str
    numbers: int
    result: Type
    exceptions: tuple[type[Exception], ...]


def translate(function: Callable[..., Any], types: Sequence[Type]) -> Translation:
    """`types` are those of the leading arguments."""
    module = Module(Features())
    numbers = [f"%number{i}" for i in range(function.__code__.co_argcount - len(types))]
    code = module.function(ENTRY, "ptr %block", *(f"i64 {number}" for number in numbers))
    leading = Tuple(tuple, tuple(types))
    parts = [code.load(code.item("%block", i), part) for i, part in enumerate(parts_of(leading), 1)]
    arguments = [*Value(leading, tuple(parts)).items(), *(Value(INT, (n,)) for n in numbers)]
    exceptions: list[type[Exception]] = []
    result = _Call(code, function, exceptions).inline(arguments)
    if result.type in (BOOL, INT):
        code.store("%block", arithmetic.convert(code, result, INT))
    elif result.type == FLOAT:
        code.store("%block", result.parts[0], FLOAT.llvm)
    elif result.type != NOTHING:
        raise Untranslatable(f"`{function.__name__}` must return a number or nothing to Python")
    code.give(0)
    return Translation(module.text(), len(numbers), result.type, tuple(exceptions))


@cache
def _definitions(file: str) -> dict[int, ast.FunctionDef]:
    nodes = ast.walk(ast.parse("".join(linecache.getlines(file))))
    return {node.lineno: node for node in nodes if isinstance(node, ast.FunctionDef)}


@cache
def _assigned(definition: ast.FunctionDef) -> set[str]:
    names = (node for node in ast.walk(definition) if isinstance(node, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, ast.Store)}


class _Call:
    """One call of a function. `callers` are those that it is inlined into."""

    def __init__(
        self,
        code: Function,
        function: object,
        exceptions: list[type[Exception]],
        callers: tuple[object, ...] = (),
    ) -> None:
        if not isinstance(function, FunctionType) or function.__closure__:
            raise Untranslatable(f"{function!r:.60} is not a function of restricted Python")
        if function in callers:
            raise Untranslatable(f"`{function.__name__}` calls itself")
        self._file = function.__code__.co_filename
        definition = _definitions(self._file).get(function.__code__.co_firstlineno)
        if definition is None or definition.name != function.__name__:
            raise Untranslatable(f"`{function.__name__}` has no plain `def` in {self._file}")
        self._code, self._function, self._definition = code, function, definition
        self._exceptions, self._callers = exceptions, (*callers, function)
        self._names: dict[str, Local | Operand] = {}
        self._loops: list[tuple[str, str]] = []  # where `continue` and `break` go
        self._broken: set[str] = set()  # where some `break` does go
        self._result: Local | None = None
        self._exit = code.label("return")

    def inline(self, arguments: Sequence[Operand]) -> Value:
        parameters = self._definition.args.args
        if len(parameters) != len(arguments):
            raise Untranslatable(f"`{self._definition.name}` takes {len(parameters)} arguments")
        for parameter, argument in zip(parameters, arguments, strict=True):
            if parameter.arg in _assigned(self._definition):
                self._local(parameter.arg, argument).write(argument)
            else:
                self._names[parameter.arg] = argument
        self._block(self._definition.body)
        if self._code.is_open:
            self._block([ast.Return(None, lineno=self._definition.lineno)])
        self._code.begin(self._exit)
        return self._result.read() if self._result else Value(NOTHING, ())

    def _block(self, statements: Sequence[ast.stmt]) -> None:
        for statement in statements:
            try:
                self._statement(statement)
            except Untranslatable as error:
                error.add_note(f"at {self._file}:{statement.lineno}")
                raise

    def _statement(self, node: ast.stmt) -> None:
        code = self._code
        match node:
            case ast.Expr(expression):
                self._operand(expression)
            case ast.Assign(targets, expression):
                operand = self._operand(expression)
                for target in targets:
                    self._assign(target, operand)
            case ast.AugAssign(target, op, expression):
                place = self._place(target)
                place.write(arithmetic.binary(code, op, place.read(), self._operand(expression)))
            case ast.If(test, body, orelse):
                self._if(test, body, orelse)
            case ast.While(test, body, []):
                self._while(test, body)
            case ast.For(target, iterable, body, []):
                self._for(target, self._value(iterable), body)
            case ast.Continue():
                code.jump(self._loops[-1][0])
            case ast.Break():
                self._broken.add(self._loops[-1][1])
                code.jump(self._loops[-1][1])
            case ast.Return(expression):
                value = self._value(expression) if expression else Value(NOTHING, ())
                self._result = self._result or Local(code, value.type)
                self._result.write(value)
                code.jump(self._exit)
            case ast.Raise(ast.Name(name), None):
                self._exceptions.append(self._global(name))
                code.give(len(self._exceptions))
            case _:
                raise _outside(node)

    def _if(self, test: ast.expr, body: list[ast.stmt], orelse: list[ast.stmt]) -> None:
        code = self._code
        then, otherwise, end = code.label("then"), code.label("else"), code.label("end")
        code.branch(self._truth(test), then, otherwise)
        goes_on = False
        for label, block in ((then, body), (otherwise, orelse)):
            code.begin(label)
            self._block(block)
            goes_on |= code.is_open
            code.jump(end)
        if goes_on:
            code.begin(end)

    def _while(self, test: ast.expr, body: list[ast.stmt]) -> None:
        code = self._code
        head, end = code.label("while"), code.label("end")
        code.begin(head)
        code.jump_if(code.invert(self._truth(test)), end)
        self._loop(body, head, end)
        if ast.unparse(test) == "True" and end not in self._broken:
            code.leave("unreachable")  # so the function need not return after it

    def _for(self, target: ast.expr, iterable: Value, body: list[ast.stmt]) -> None:
        code = self._code
        match iterable.type:
            case Range(step):
                start, stop = iterable.parts
            case Array():
                start, stop, step = "0", iterable.parts[1], 1
            case _:
                raise Untranslatable("`for` goes over a range or an array")
        counter, head, end = code.variable(start), code.label("for"), code.label("end")
        code.begin(head)
        index = code.get(counter)
        code.jump_if(code.compare("sge" if step > 0 else "sle", index, stop), end)
        code.set(counter, code.op("add nsw", index, step))
        item = Value(INT, (index,))
        if isinstance(iterable.type, Array):
            item = _read(memory.subscript(code, iterable, item))
        self._assign(target, item)
        self._loop(body, head, end)

    def _loop(self, body: list[ast.stmt], head: str, end: str) -> None:
        self._loops.append((head, end))
        self._block(body)
        self._loops.pop()
        self._code.jump(head)
        self._code.begin(end)

    def _assign(self, target: ast.expr, operand: Operand) -> None:
        match target:
            case ast.Name(name):
                self._local(name, operand).write(operand)
            case ast.Tuple(targets):
                items = list(as_value(operand).items())
                if len(items) != len(targets):
                    raise Untranslatable(f"{len(items)} values go to {len(targets)} targets")
                for each, item in zip(targets, items, strict=True):
                    self._assign(each, item)
            case _:
                self._place(target).write(operand)

    def _local(self, name: str, first: Operand) -> Local:
        if not isinstance(local := self._names.get(name), Local):
            local = self._names[name] = Local(self._code, as_value(first).type)
        return local

    def _place(self, node: ast.expr) -> Local | Item:
        match node:
            case ast.Name(name) if isinstance(local := self._names.get(name), Local):
                return local
            case ast.Subscript() if isinstance(item := self._subscript(node), Item):
                return item
        raise Untranslatable(f"`{ast.unparse(node)}` cannot be assigned to")

    def _truth(self, node: ast.expr) -> str:
        return arithmetic.convert(self._code, self._operand(node), BOOL)

    def _value(self, node: ast.expr) -> Value:
        return as_value(self._operand(node))

    def _operand(self, node: ast.expr) -> Operand:
        code = self._code
        match node:
            case ast.Constant(value):
                return Constant(value)
            case ast.Name(name) if name in self._names:
                held = self._names[name]
                return held.read() if isinstance(held, Local) else held
            case ast.Name(name):
                return Constant(self._global(name))
            case ast.Attribute(base, name):
                return _attribute(self._operand(base), name)
            case ast.Subscript():
                return _read(self._subscript(node))
            case ast.Tuple(expressions):
                items = list(map(self._value, expressions))
                parts = tuple(part for item in items for part in item.parts)
                return Value(Tuple(tuple, tuple(item.type for item in items)), parts)
            case ast.UnaryOp(op, operand):
                return arithmetic.unary(code, op, self._operand(operand))
            case ast.BinOp(left, op, right):
                return arithmetic.binary(code, op, self._operand(left), self._operand(right))
            case ast.BoolOp(op, expressions):
                return self._short_circuit(map(self._value, expressions), isinstance(op, ast.Or))
            case ast.Compare(_, [_]):
                return next(self._comparisons(node))
            case ast.Compare():
                return self._short_circuit(self._comparisons(node), False)
            case ast.IfExp():
                return self._conditional(node)
            case ast.Call(callee, arguments, []):
                return self._call(callee, arguments)
        raise _outside(node)

    def _global(self, name: str) -> Any:
        for names in (self._function.__globals__, vars(builtins)):
            if name in names and name not in _assigned(self._definition):
                return names[name]
        raise Untranslatable(f"`{name}` has no value here")

    def _subscript(self, node: ast.Subscript) -> Item | Value:
        code, base = self._code, self._value(node.value)
        match node.slice:
            case ast.Slice(lower, upper, None):
                start, stop = (self._operand(end) if end else None for end in (lower, upper))
                return memory.sliced(code, base, start, stop)
            case ast.Tuple([row, column]):
                base = _read(memory.subscript(code, base, self._operand(row)))
                return memory.subscript(code, base, self._operand(column))
        return memory.subscript(code, base, self._operand(node.slice))

    def _comparisons(self, node: ast.Compare) -> Iterator[Value]:
        left = self._operand(node.left)
        for op, expression in zip(node.ops, node.comparators, strict=True):
            right = self._operand(expression)
            yield arithmetic.compare(self._code, op, left, right)
            left = right

    def _short_circuit(self, truths: Iterator[Value], decisive: bool) -> Value:
        """Each truth is translated only as it is asked for, so after the test of the one before."""
        code = self._code
        result, end = Local(code, BOOL), code.label("decided")
        for truth in truths:
            if truth.type != BOOL:
                raise Untranslatable("`and` and `or` take truths: compare a number with 0")
            result.write(truth)
            code.jump_if(truth.parts[0] if decisive else code.invert(truth.parts[0]), end)
        code.begin(end)
        return result.read()

    def _conditional(self, node: ast.IfExp) -> Value:
        code = self._code
        then, otherwise, late, end = map(code.label, ("then", "else", "late", "end"))
        code.branch(self._truth(node.test), then, otherwise)
        code.begin(then)
        one = self._value(node.body)
        code.jump(late)  # it is stored once the type of both is known
        code.begin(otherwise)
        other = self._value(node.orelse)
        is_alike = one.type == other.type
        result = Local(code, one.type if is_alike else arithmetic.common_type(one, other))
        result.write(other)
        code.jump(end)
        code.begin(late)
        result.write(one)
        code.begin(end)
        return result.read()

    def _call(self, callee: ast.expr, expressions: list[ast.expr]) -> Operand:
        arguments: list[Operand] = []
        if isinstance(callee, ast.Attribute):
            owner = self._operand(callee.value)
            function = _attribute(owner, callee.attr)
            arguments += [owner] if isinstance(owner, Value) else []
        else:
            function = self._operand(callee)
        arguments += map(self._operand, expressions)
        if not isinstance(function, Constant):
            raise Untranslatable(f"`{ast.unparse(callee)}` is not a function: use `call`")
        if builtin := BUILTINS.get(function.value):
            try:
                inspect.signature(builtin).bind(self._code, *arguments)
            except TypeError as error:
                raise Untranslatable(f"`{ast.unparse(callee)}`: {error}") from None
            return builtin(self._code, *arguments)
        return _Call(self._code, function.value, self._exceptions, self._callers).inline(arguments)


def _attribute(owner: Operand, name: str) -> Operand:
    """A member of a module, or a field or a method of a named tuple."""
    match owner:
        case Constant(module) if hasattr(module, name):
            return Constant(getattr(module, name))
        case Value(Tuple(kind)) if name in (fields := getattr(kind, "_fields", ())):
            return list(owner.items())[fields.index(name)]
        case Value(Tuple(kind)) if hasattr(kind, name):
            return Constant(getattr(kind, name))
    raise Untranslatable(f"there is no attribute `{name}` in restricted Python")


def _read(found: Item | Value) -> Value:
    return found.read() if isinstance(found, Item) else found


def _outside(node: ast.AST) -> Untranslatable:
    return Untranslatable(f"`{ast.unparse(node).splitlines()[0]}` is not restricted Python")
