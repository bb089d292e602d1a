"""The engines that run a program: the reference engine, and the native one."""
