"""Simulated annealing: change the answer at random, and keep fewer and fewer changes that hurt.

One run is a part of a cooling. It starts from a parent and writes its current state, so that
the farm can copy the better states over the worse between two runs.
"""

import argparse
import math
import random
import time
from pathlib import Path

import rules


# REPLACE: this class. The rest of the file suits any task.
class Search:
    @staticmethod
    def add_parameters(parser: argparse.ArgumentParser) -> None:
        """The farm tunes those that game.yaml lists."""
        parser.add_argument("--tail", type=int, default=60, help="the most moves that a change takes back")
        parser.add_argument("--spare", choices=["commonest", "none"], default="commonest")

    def __init__(self, problem: rules.Problem, args: argparse.Namespace) -> None:
        self.problem = problem
        self.tail: int = args.tail
        colours = "".join(problem)
        self.spared = max(sorted(set(colours)), key=colours.count) if args.spare == "commonest" else ""

    def first(self) -> rules.Answer:
        """Returns any valid answer."""
        return self.finish([])

    def change(self, answer: rules.Answer) -> rules.Answer:
        """Returns a valid answer that differs a little. It must not edit the old one."""
        return self.finish(answer[: max(0, len(answer) - random.randint(1, self.tail))])

    def merit(self, answer: rules.Answer) -> float:
        """Higher is better. If your task minimises, return minus the score."""
        return rules.score(self.problem, answer)

    def finish(self, moves: rules.Answer) -> rules.Answer:
        """Plays on to the end. Sparing one colour lets it gather into a large group."""
        board, _ = rules.play(self.problem, moves)
        while groups := list(rules.groups(board)):
            others = [group for group in groups if rules.colour_at(board, min(group)) != self.spared]
            group = random.choice(others or groups)
            moves.append(min(group))
            board = rules.without(board, group)
        return moves


def read_arguments() -> argparse.Namespace:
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
    Search.add_parameters(parser)
    return parser.parse_args()


def main() -> None:
    args = read_arguments()
    random.seed(args.seed)
    search = Search(rules.read_problem(args.problem.read_bytes()), args)
    parent = args.parent.read_bytes() if args.parent else b""
    current = rules.read_answer(parent) if parent else search.first()
    merit = search.merit(current)
    best, best_merit = current, merit

    # CPU time is fair on a busy machine.
    began = time.process_time()
    try:
        while (done := 1000 * (time.process_time() - began) / args.milliseconds) < 1:
            temperature = args.heat * (1 - (args.start + done * (args.end - args.start)))
            changed = search.change(current)
            changed_merit = search.merit(changed)
            if changed_merit >= merit + temperature * math.log(1 - random.random()):
                current, merit = changed, changed_merit
            if merit > best_merit:
                best, best_merit = current, merit
    except KeyboardInterrupt:  # The farm sends SIGINT to end a run early.
        pass
    if args.checkpoint and best_merit > merit:
        args.checkpoint.write_text(rules.write_answer(best))
    args.answer.write_text(rules.write_answer(current))


if __name__ == "__main__":
    main()
