"""The least that a solver can be: a problem in, an answer out."""

import sys

import rules


def solve(board: rules.Board) -> list[rules.Cell]:
    moves: list[rules.Cell] = []
    while group := max(rules.groups(board), key=len, default=None):
        moves.append(min(group))
        board = rules.without(board, group)
    return moves


if __name__ == "__main__":
    print(rules.write_moves(solve(rules.read_board(sys.stdin.buffer.read()))), end="")
