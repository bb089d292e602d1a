"""Invents small rule files that are well typed, but may do anything in play, faults included."""

import random

import yaml

# A form is written with its parts in braces. The first of each kind need no parts of that kind.
LEAVES = {
    "cells": [
        "cells",
        "empty",
        "my stone",
        "enemy stone",
        "stone",
        "chip",
        "heap",
        "(cells where marked of it)",
    ],
    "cell": ["home"],
    "number": ["0", "1", "2", "3", "clock", "my score"],
    "truth": ["my flag", "(some my stone)", "(clock > 1)"],
    "player": ["me", "after(me)", "opponent"],
    "players": ["players", "(active opponents)"],
}
FORMS = {
    "cells": [
        "({cells} or {cells})", "({cells} and {cells})", "({cells} except {cells})",
        "({cells} if {truth} else {cells})", "neighbours({cells})", "neighbours({cell})",
        "flood({cells}, {cells})", "flood(home, {cells})", "(stone of {player})",
        "({cells} where it in {cells})", "({cells} where (level of it) < {number})",
        "({cells} where count(neighbours(it) and {cells}) > 1)", "grown(grown({cells}))",
        "(zone of {player})", "crowded(crowded({cells}))", "(mine of {player})",
    ],
    "cell": ["({cell} if {truth} else {cell})", "(spot of {player})"],
    "number": [
        "({number} + {number})", "({number} - {number})", "({number} * {number})",
        "({number} / 2)", "({number} mod 3)", "({number} mod (clock + 1))", "abs({number})",
        "min({number}, {number})", "max({number}, {number})", "count({cells})",
        "({number} if {truth} else {number})", "(score of {player})", "(level of {cell})",
        "sum({cells}, level of it)", "count(heap on {cell})", "bonus({number} mod 3 + 1)",
        "count({players})", "sum({players}, its score)",
    ],
    "truth": [
        "(some {cells})", "(no {cells})", "({cell} in {cells})", "({number} < {number})",
        "({number} is {number})", "(not {truth})", "({truth} and {truth})", "({truth} or {truth})",
        "({player} is {player})", "({player} in {players})", "(flag of {player})",
    ],
    "player": [
        "({player} if {truth} else {player})", "after({player})", "(rival of {player})",
        "(active {player})",
    ],
    "players": [
        "({players} where its score > {number})", "({players} except {player})", "after({players})",
        "(owner of {cell})",
    ],
}  # fmt: skip
GRID_FORMS = [
    "ray({cells})", "ray({cell}, directions, {cells})", "sight({cell})", "line({cells}, 2)",
    "line({cells}, 3)", "step({cells}, east)", "step({cell}, west, 2)", "row(1)",
    "enclosed({cell}, {cells}, {cells})", "({cells} where some enclosed(it, {cells}, {cells}))",
]  # fmt: skip
TRACK_FORMS = ["ahead({cells}, 2)", "ahead({cell}, clock)", "({cells} where number mod 2 is 0)"]
SAFE_STATEMENTS = [
    "put my stone on {cells} and empty", "take all stone from {cells}", "set my flag to {truth}",
    "set clock to {number} mod 7", "set my score to max(-9, min(9, {number}))",
    "set level of {cell} to {number} mod 5", "set marked of {cell} to {truth}",
    "replace enemy stone on {cells} and enemy stone with my stone",
    "if count(chip on home) < 3 then put chip on home", "take all chip from {cells}",
    "if count(heap) < 20 then put 2 heap on {cell}", "take one heap from {cells} and heap",
    "set rival of {player} to {player}", "set zone of {player} to {cells}",
    "set spot of {player} to {cell}", "set flag of {players} to {truth}",
]  # fmt: skip
RISKY_STATEMENTS = [
    "add {number} to my score", "add 1 to clock", "put my stone on {cell}", "take chip from {cell}",
    "put chip on {cells}", "move heap from {cell} to {cell}", "eliminate {player}",
    "take 2 heap from {cell}", "add 1 to score of {player}", "eliminate {player}",
]  # fmt: skip
ENDINGS = ["me wins", "me loses", "draw", "highest score wins", "{player} wins"]


class Inventor:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.leaves = {kind: list(leaves) for kind, leaves in LEAVES.items()}
        self.forms = dict(FORMS)
        self.phases = ["one", "two", "three"][: self.random.randint(1, 3)]

    def rules(self, board=None):
        choose = self.random.choice
        board = board or self.board()
        self.forms["cells"] = FORMS["cells"] + (
            GRID_FORMS if "grid" in board else TRACK_FORMS if "track" in board else []
        )
        players = {
            "names": ["ann", "bob", "cy", "di", "ed"][: choose([2, 2, 3, 5])],
            "first": choose(["lot", "bob"]),
        }
        document = {
            "language": 1,
            "name": "Invented",
            "players": players,
            "board": board,
            "pieces": {"stone": {"owned": True}, "chip": {"stack": 3}, "heap": {"stack": 40}},
            "dice": {
                "die": {"count": choose([1, 2]), "faces": {1: 3, 2: 1, 4: choose([2, 5_000])}}
            },
            "tables": {"bonus": [4, -2, 300]},
            "variables": {
                "clock": {"start": 0, "range": "0..6"},
                "score": {"per": "player", "start": 1, "range": "-9..9"},
                "flag": {"per": "player", "start": False},
                "rival": {"per": "player", "start": "me"},
                "zone": {"per": "player", "start": "cells"},
                "spot": {"per": "player", "start": "home"},
                "level": {"per": "cell", "start": 1, "range": "0..4"},
                "marked": {"per": "cell", "start": False},
            },
            "terms": {
                "home": "field(1)" if "track" in board else "a1",
                "grown(s)": "s or (neighbours(s) and empty) or (neighbours(s) and my stone)",
                "crowded(s)": "cells where count(neighbours(it) and s) > 1",
                "mine": "stone",
            },
            "setup": "put stone of ann on home\nput 3 heap on neighbours(home)\n",
            "turn": {name: self.phase() for name in self.phases},
            "end": self.fill(f"if {{truth}} and clock is 5 then {choose(ENDINGS)}", 1),
        }
        return yaml.safe_dump(document, sort_keys=False, width=10_000)

    def board(self):
        size = self.random.randint
        return self.random.choice(
            [
                {"grid": "square", "columns": size(2, 8), "rows": size(2, 8)},
                {"grid": "square", "columns": size(2, 12), "rows": size(6, 12)},
                {"grid": "hex", "columns": size(2, 6), "rows": size(2, 6)},
                {"track": size(3, 70), "shape": "loop"},
                {"links": ["a1 b1 c1", "a1 a2 a3", "a3 c1", "b1 a2 far"]},
            ]
        )

    def fill(self, form, depth):
        while "{" in form:
            before, _, rest = form.partition("{")
            kind, _, after = rest.partition("}")
            form = before + self.expression(kind, depth) + after
        return form

    def expression(self, kind, depth):
        if depth <= 0 or self.random.random() < 0.3:
            return self.random.choice(self.leaves[kind])
        return self.fill(self.random.choice(self.forms[kind]), depth - 1)

    def phase(self):
        actions = {name: self.action() for name in ["go", "try"][: self.random.randint(1, 2)]}
        if self.random.random() < 0.2:
            actions = {"throw": self.action(is_roll=True)}
        elif self.random.random() < 0.3:
            actions["wait"] = {"when": self.fill("not can(go) or can(go) of {player}", 0)}
        stuck = self.random.choice(["end turn", "end turn", *ENDINGS])
        return {**actions, "stuck": "\n".join([*self.statement(0), self.fill(stuck, 1)])}

    def action(self, is_roll=False):
        choose, action, lines = self.random.choice, {}, []
        outside = {kind: list(leaves) for kind, leaves in self.leaves.items()}
        if self.random.random() < 0.3:
            action["when"] = self.fill("{truth}", 1)
        for name in "xyz"[: 1 if is_roll else choose([0, 1, 1, 1, 2, 2, 3])]:
            domains = [
                ("cell", "{cells}"),
                ("cell", "neighbours({cell})"),
                ("number", "0..min(4, {number})"),
                ("number", "1..3"),
                ("player", "{players}"),
                *[("number", "die")] * 3 * is_roll,
            ]
            kind, domain = choose(domains[name == "z" :])
            lines.append(self.fill(f"{name} {'from' if is_roll else 'in'} {domain}", 1))
            self.leaves[kind] += [name] * len(self.leaves[kind])
        if lines:
            action["roll" if is_roll else "choose"] = "\n".join(lines)
        if lines and not is_roll and self.random.random() < 0.5:
            action["require"] = self.fill("{truth}", 2)
        action["do"] = "\n".join(
            line for _ in range(choose([1, 2, 3])) for line in self.statement(1)
        )
        onward = ["end turn", "give turn to {player}", "give turn to {players}", *self.phases]
        action["then"] = self.fill(
            choose([choose(onward), f"{choose(onward)} if {{truth}} else end turn"]), 0
        )
        self.leaves = outside
        return action

    def statement(self, depth):
        roll = self.random.random()
        if depth and roll < 0.2:
            arms = [["  " + line for line in self.statement(depth - 1)] for _ in range(2)]
            return [self.fill("if {truth}", 1), *arms[0], "else", *arms[1]]
        if depth and roll < 0.35:
            kind, domain = self.random.choice([("cell", "{cells}"), ("number", "1..clock")])
            head = self.fill(f"for each in {domain}", 1)
            self.leaves[kind].append("each")
            body = ["  " + line for line in self.statement(depth - 1)]
            self.leaves[kind].pop()
            return [head, *body]
        return [
            self.fill(self.random.choice(RISKY_STATEMENTS if roll > 0.9 else SAFE_STATEMENTS), 2)
        ]
