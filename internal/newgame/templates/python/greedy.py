"""The least that a solver can be: a problem in, an answer out."""

import sys

import rules


# REPLACE: any quick way to a valid answer.
def solve(board: rules.Problem) -> rules.Answer:
    moves: rules.Answer = []
    while group := max(rules.groups(board), key=len, default=None):
        moves.append(min(group))
        board = rules.without(board, group)
    return moves


if __name__ == "__main__":
    print(rules.write_answer(solve(rules.read_problem(sys.stdin.buffer.read()))), end="")
