"""Restricted Python: code that is written once, and runs as it stands or through LLVM.

What is the same for every game (walking a tree, searching, solving) is written in it. The
translator takes a function and the types of its arguments, and gives LLVM text that names no
processor and calls no library, so it also compiles to WebAssembly.

    def total(numbers: Words, stop: int) -> int:
        result = 0
        for number in numbers[:stop]:
            result += number
        return result

    run = bind(total, np.array([3, 4, 5]))     # compiled for an array of 64-bit integers
    run(2)                                     # 7, as `total(np.array([3, 4, 5]), 2)` is

The language has:

- **Values:** truths, 64-bit integers and floats; arrays (NumPy's, of one or two dimensions, or a
  `memoryview`) of numbers or of records; tuples, named or not; and ranges. A variable keeps the
  type of its first value. A global is a constant.
- **Statements:** assignment, `if`, `while`, `for` over a range or an array, `break`, `continue`,
  `return`, and `raise` of an exception's class, which nothing inside can catch.
- **Expressions:** Python's operators on numbers, with `**` only between constants; indexes, and
  slices without a step; `abs`, `bool`, `float`, `int`, `len`, `max`, `min`, `math.sqrt` and the
  functions in `primitives`.
- **Calls,** by position, of other such functions and of a named tuple's methods. Each is inlined,
  so there is no recursion, and calling a method costs nothing.

Anything else raises `Untranslatable`, with its file and line. Nothing is allocated: the caller owns
every array. Three things are not checked, and are the author's to keep:

- An index or a slice lies within its array, and is not negative.
- No integer passes 64 bits, unless its high bits are masked away at once, and no divisor is 0.
- A variable is set before it is read.
"""

from rulerun.engine.native.restricted.binding import bind
from rulerun.engine.native.restricted.values import Untranslatable

__all__ = ["Untranslatable", "bind"]
