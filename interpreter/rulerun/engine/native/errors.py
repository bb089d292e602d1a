"""Why there may be no native engine."""


class NativeUnavailable(Exception):
    """LLVM cannot be loaded here, or may not run the code that it makes."""

    def __init__(self, reason: object) -> None:
        super().__init__(reason)
        self.reason = str(reason)

    def __str__(self) -> str:
        return f"the native engine cannot run here: {self.reason}"
