#!/usr/bin/env python3
"""A small Orbit bot for either role: it keeps in orbit, and fires when the angle is good.

evofarm match orbit "python3 examples/orbit/sniper.py" rgb
"""

import json
import sys
from itertools import product
from typing import TypedDict

Vec = tuple[int, int]
Command = dict[str, str | int | Vec]

KEYS = [192496425430, 103652820]  # a heat cap of 128, and thrust up to 2
LASER = 60
COOLING = 12
PUSHES: list[Vec] = sorted(product((-1, 0, 1), (-1, 0, 1)), key=any)  # coasting first


class Ship(TypedDict):
    id: int
    role: str
    pos: Vec
    vel: Vec
    stats: list[int]
    heat: int
    heat_cap: int


def step(pos: Vec, vel: Vec, push: Vec = (0, 0)) -> tuple[Vec, Vec]:
    x, y = pos
    vx, vy = vel[0] + push[0], vel[1] + push[1]
    if abs(x) >= abs(y):
        vx -= (x > 0) - (x < 0)
    if abs(y) >= abs(x):
        vy -= (y > 0) - (y < 0)
    return (x + vx, y + vy), (vx, vy)


def safe_ticks(ship: Ship, push: Vec, repeats: int) -> int:
    """For how many ticks, up to 60, the ship is safe if it repeats a push and then coasts."""
    pos, vel = ship["pos"], ship["vel"]
    for tick in range(60):
        pos, vel = step(pos, vel, push if tick < repeats else (0, 0))
        if not 16 < max(map(abs, pos)) <= 128:
            return tick
    return 60


def damage(source: Vec, target: Vec) -> int:
    dx, dy = abs(target[0] - source[0]), abs(target[1] - source[1])
    far, skew = max(dx, dy), min(dx, dy, abs(dx - dy))
    return 3 * LASER - 6 * LASER * skew // far - far + 1 if far > 3 else 0


def commands(me: Ship, enemies: list[Ship]) -> list[Command]:
    _, push = max(product(range(1, 9), PUSHES), key=lambda plan: safe_ticks(me, plan[1], plan[0]))
    # A ship goes opposite to its thrust. A thrust of 0,0 is dropped, like any bad command.
    cmds: list[Command] = [{"op": "thrust", "ship": me["id"], "vec": (-push[0], -push[1])}]
    here, _ = step(me["pos"], me["vel"], push)
    target = max((step(e["pos"], e["vel"])[0] for e in enemies), key=lambda cell: damage(here, cell))
    if damage(here, target) > 2 * LASER and me["heat"] + LASER <= me["heat_cap"]:
        cmds.append({"op": "shoot", "ship": me["id"], "target": target, "power": LASER})
    return cmds


def reply(**fields: list[int] | list[Command]) -> None:
    print(json.dumps(fields), flush=True)


def main() -> None:
    role = json.loads(input())["role"]
    reply(keys=KEYS)
    budget = json.loads(input())["budget"]
    reply(design=[budget - 4 * LASER - 12 * COOLING - 2, LASER, COOLING, 1])
    for line in sys.stdin:
        state = json.loads(line)
        if "winner" in state:
            return
        living: list[Ship] = [ship for ship in state["ships"] if any(ship["stats"])]
        me = next(ship for ship in living if ship["role"] == role)
        reply(cmds=commands(me, [ship for ship in living if ship["role"] != role]))


if __name__ == "__main__":
    main()
