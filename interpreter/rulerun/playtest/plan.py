"""What is to be played: all that a thread or another machine needs to play any game of a run."""

from dataclasses import dataclass

from rulerun.core.program import Position
from rulerun.play import Game
from rulerun.search.agents import AgentSpec


@dataclass(frozen=True)
class Plan:
    """`agents` are by seat. With `rotate` they move on one seat after every game."""

    game: Game
    start: Position
    agents: tuple[AgentSpec, ...]
    seed: int
    rotate: bool
    move_limit: int
    engine: str

    @property
    def is_random(self) -> bool:
        return all(agent.kind == "random" for agent in self.agents)

    @property
    def has_unlike_agents(self) -> bool:
        return len(set(self.agents)) > 1

    def rotation(self, number: int) -> int:
        return number % len(self.agents) if self.rotate and self.has_unlike_agents else 0

    def seating(self, rotation: int) -> tuple[AgentSpec, ...]:
        cut = len(self.agents) - rotation
        return self.agents[cut:] + self.agents[:cut]
