"""The error that the page shows as it is."""

from rulerun.limits import Limit


class Refusal(Exception):
    """A request that cannot be met, with its HTTP status."""

    def __init__(self, message: str, status: int = 400) -> None:
        super().__init__(message)
        self.status = status


def too_much(limit: Limit) -> Refusal:
    return Refusal(f"{limit.refusal[0].upper()}{limit.refusal[1:]}.", 413)
