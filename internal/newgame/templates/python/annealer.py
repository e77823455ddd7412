"""Simulated annealing. A change plays the end of the game again, at random.

One run is a part of a cooling. It starts from a parent and writes its current state, so that
the farm can copy the better states over the worse between two runs.
"""

import argparse
import math
import random
import time
from collections.abc import Iterator
from pathlib import Path

import rules


def finish(board: rules.Board, spared: str, dice: random.Random) -> Iterator[rules.Cell]:
    """Plays to the end. Sparing one colour lets it gather into a large group."""
    while groups := list(rules.groups(board)):
        others = [group for group in groups if rules.colour_at(board, min(group)) != spared]
        group = dice.choice(others or groups)
        yield min(group)
        board = rules.without(board, group)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("problem", type=Path)
    parser.add_argument("answer", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--milliseconds", type=float, default=1000)
    parser.add_argument("--parent", type=Path, help="an answer to start from, or an empty file")
    parser.add_argument("--checkpoint", type=Path, help="for the best answer on the way")
    parser.add_argument("--from", dest="start", type=float, default=0, help="0 is the start of the cooling")
    parser.add_argument("--to", dest="end", type=float, default=1, help="1 is its end")
    parser.add_argument("--heat", type=float, default=10, help="the first temperature, in points")
    parser.add_argument("--tail", type=int, default=60, help="the most moves that a change takes back")
    parser.add_argument("--spare", choices=["commonest", "none"], default="commonest")
    args = parser.parse_args()

    dice = random.Random(args.seed)
    board = rules.read_board(args.problem.read_bytes())
    colours = "".join(board)
    spared = max(sorted(set(colours)), key=colours.count) if args.spare == "commonest" else ""
    moves = rules.read_moves(args.parent.read_bytes()) if args.parent else []
    moves += finish(rules.play(board, moves)[0], spared, dice)
    _, score = rules.play(board, moves)
    best, best_score = moves, score

    # CPU time is fair on a busy machine.
    began = time.process_time()
    try:
        while (done := 1000 * (time.process_time() - began) / args.milliseconds) < 1:
            temperature = args.heat * (1 - (args.start + done * (args.end - args.start)))
            changed = moves[: max(0, len(moves) - dice.randint(1, args.tail))]
            changed += finish(rules.play(board, changed)[0], spared, dice)
            _, changed_score = rules.play(board, changed)
            if changed_score >= score + temperature * math.log(1 - dice.random()):
                moves, score = changed, changed_score
            if score > best_score:
                best, best_score = moves, score
    except KeyboardInterrupt:  # The farm sends SIGINT to end a run early.
        pass
    if args.checkpoint and best_score > score:
        args.checkpoint.write_text(rules.write_moves(best))
    args.answer.write_text(rules.write_moves(moves))


if __name__ == "__main__":
    main()
