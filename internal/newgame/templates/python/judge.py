"""judge.py PROBLEM ANSWER prints a score, or "invalid: REASON".

Anything else, such as an exception, tells the farm that the judge itself failed.
"""

import sys
from pathlib import Path

import rules


def verdict(problem: Path, answer: Path) -> str:
    try:
        task = rules.read_problem(problem.read_bytes())
    except ValueError as fault:
        sys.exit(f"{problem.name}: {fault}")
    try:
        return str(rules.score(task, rules.read_answer(answer.read_bytes())))
    except (rules.Invalid, ValueError) as fault:  # int() raises ValueError for a word that is no number.
        return f"invalid: {fault}"


if __name__ == "__main__":
    print(verdict(Path(sys.argv[1]), Path(sys.argv[2])))
