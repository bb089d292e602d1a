"""Totolospi and its variants in plain Python, from the rules as they are told to players."""

from collections import Counter
from fractions import Fraction

NAMES = ["sun", "moon", "sun2", "moon2", "sun3", "moon3", "sun4", "moon4"]


class Totolospi:
    """An animal is the number of fields that it has run; at `length` it is home."""

    def __init__(self, players=2, sections=8, animals=3, exact_finish=False, goal="first"):
        self.names, self.length = NAMES[:players], 5 * sections
        self.exact_finish, self.done = exact_finish, any if goal == "first" else all
        self.animals = [[0] * (animals if players == 2 else 1) for _ in self.names]
        self.seat, self.steps, self.winners = 0, None, None
        self.seen = Counter()

    @property
    def player(self):
        return self.names[self.seat]

    def odds(self):
        return {0: Fraction(1, 2), 1: Fraction(1, 4), 2: Fraction(1, 4)}

    def field(self, seat, run):
        return (-run if seat % 2 else run) % self.length

    def can_advance(self, run):
        if run + self.steps >= self.length:
            return run < self.length and not (self.exact_finish and run + self.steps > self.length)
        return (run + self.steps) % 5 != 0

    def moves(self):
        if self.steps is None:
            return {f"throw {steps}": chance for steps, chance in self.odds().items()}
        runs = filter(self.can_advance, self.animals[self.seat])
        return {f"advance {self.field(self.seat, run)}" for run in runs}

    def play(self, move):
        action, number = move.split()
        if action == "advance":
            self.advance(int(number))
        elif number == "0":
            self.pass_sticks()
        else:
            self.steps = int(number)
            if not self.moves():
                self.seen["blocked throw"] += 1
                overshoot = min(self.animals[self.seat]) + self.steps > self.length
                self.seen["inexact throw"] += overshoot
                self.steps = None

    def advance(self, field):
        mine = self.animals[self.seat]
        index = mine.index(self.field(self.seat, field))
        self.seen["past the finish"] += mine[index] + self.steps > self.length
        mine[index] = min(mine[index] + self.steps, self.length)
        self.steps = None
        self.land(mine[index])
        side = self.animals[self.seat % 2 :: 2]
        if self.done(run == self.length for herd in side for run in herd):
            self.winners = set(self.names[self.seat % 2 :: 2])
        elif min(mine) == self.length:
            self.seen["finished early"] += 1
            self.pass_sticks()

    def land(self, run):
        """Animals never fight."""

    def pass_sticks(self):
        self.seat = (self.seat + 1) % len(self.names)
        if min(self.animals[self.seat]) == self.length:
            self.pass_sticks()

    def ranks(self):
        return {name: 1 if name in self.winners else 2 for name in self.names}


class TotolospiChase(Totolospi):
    def land(self, run):
        met = [
            (herd, index)
            for herd in self.animals[1 - self.seat % 2 :: 2]
            for index, theirs in enumerate(herd)
            if run < self.length and theirs == self.length - run
        ]
        self.seen["safe pair"] += len(met) > 1
        if len(met) == 1:
            self.seen["sent back"] += 1
            herd, index = met[0]
            herd[index] = 0


class TotolospiThreeSticks(Totolospi):
    def odds(self):
        up, flat = Fraction(3, 5), Fraction(2, 5)
        return {3: up**3, 2: flat**3, 1: 3 * up * up * flat, 0: 3 * up * flat * flat}
