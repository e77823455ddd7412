"""judge.py PROBLEM ANSWER prints a score, or "invalid: REASON".

Anything else, such as an exception, tells the farm that the judge itself failed.
"""

import sys
from pathlib import Path

import rules


def verdict(problem: Path, answer: Path) -> str:
    try:
        board = rules.read_board(problem.read_bytes())
    except ValueError as fault:
        sys.exit(f"{problem.name}: {fault}")
    try:
        left, score = rules.play(board, rules.read_moves(answer.read_bytes()))
    except rules.Invalid as fault:
        return f"invalid: {fault}"
    return f"{score}" if left else f"{score} cleared"


if __name__ == "__main__":
    print(verdict(Path(sys.argv[1]), Path(sys.argv[2])))
