"""The native engine: a program compiled to machine code by LLVM, one kernel at a time."""
