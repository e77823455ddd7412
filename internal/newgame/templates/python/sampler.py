"""Improves an answer by playing its end again at random, until the time is up."""

import argparse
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


def improvements(
    board: rules.Board, best: list[rules.Cell], dice: random.Random, deadline: float
) -> Iterator[list[rules.Cell]]:
    colours = "".join(board)
    commonest = max(sorted(set(colours)), key=colours.count)
    _, best_score = rules.play(board, best)
    while time.monotonic() < deadline:
        moves = best[: dice.randint(0, len(best))]
        moves += finish(rules.play(board, moves)[0], commonest, dice)
        _, score = rules.play(board, moves)
        if score > best_score:
            best, best_score = moves, score
            yield best


def save(path: Path, moves: list[rules.Cell]) -> None:
    """Renames a draft, so that the farm never reads half an answer."""
    draft = path.with_name(path.name + ".draft")
    draft.write_text(rules.write_moves(moves))
    draft.replace(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("problem", type=Path)
    parser.add_argument("answer", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--seconds", type=float, default=1)
    parser.add_argument("--start", type=Path, help="a stored answer, empty if there is none")
    parser.add_argument("--checkpoint", type=Path, help="judged during the run, and after a crash")
    args = parser.parse_args()

    deadline = time.monotonic() + 0.9 * args.seconds
    board = rules.read_board(args.problem.read_bytes())
    best = rules.read_moves(args.start.read_bytes()) if args.start else []
    try:
        for best in improvements(board, best, random.Random(args.seed), deadline):
            if args.checkpoint:
                save(args.checkpoint, best)
    except KeyboardInterrupt:  # The farm sends SIGINT at the deadline.
        pass
    args.answer.write_text(rules.write_moves(best))


if __name__ == "__main__":
    main()
