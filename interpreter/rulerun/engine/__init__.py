"""The engines that run a program: the reference engine, and the native one."""

ENGINES = ("auto", "reference", "native")  # what a user may ask for
