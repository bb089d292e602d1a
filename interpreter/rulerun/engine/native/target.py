"""The processor that code is made for."""

from dataclasses import dataclass, replace

from rulerun.engine.native.emit.assembly import Features

# These have `pdep`, but take a step for every bit.
_SLOW_DEPOSIT = ("bdver4", "znver1", "znver2")


@dataclass(frozen=True)
class Target:
    """In LLVM's terms. Each feature starts with `+` or `-`."""

    triple: str
    cpu: str = ""
    features: tuple[str, ...] = ()

    @property
    def fast(self) -> Features:
        return Features(
            deposit="+bmi2" in self.features and self.cpu not in _SLOW_DEPOSIT,
            lanes="+avx2" in self.features,
        )

    def without(self, *names: str) -> "Target":
        kept = [feature for feature in self.features if feature[1:] not in names]
        gone = [f"-{feature[1:]}" for feature in self.features if feature[1:] in names]
        return replace(self, features=(*kept, *gone))
