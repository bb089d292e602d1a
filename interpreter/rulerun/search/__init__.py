"""Bots and the solver. Importing this package loads neither Numba nor LLVM."""
