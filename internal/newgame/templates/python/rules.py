"""The rules, which the judge and the solvers share.

REPLACE: Problem, Answer, read_problem, read_answer, write_answer and score. They are for SameGame.
"""

import codecs
import re
from collections.abc import Iterator

Cell = tuple[int, int]  # column and row, from 0 at the bottom left
Board = list[str]  # columns, each from the bottom up

Problem = Board
Answer = list[Cell]

LARGEST_SIDE = 32
CLEAR_BONUS = 1000


class Invalid(Exception):
    """An answer breaks the rules."""


def lines_of(data: bytes) -> list[str]:
    """Reads UTF-16 too, which is what PowerShell's > writes."""
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return data.decode("utf-16" if wide else "utf-8-sig", errors="replace").rstrip().splitlines() or [""]


def read_problem(data: bytes) -> Problem:
    rows = [line.rstrip() for line in lines_of(data)]
    width = len(rows[0])
    if width == 0 or max(width, len(rows)) > LARGEST_SIDE:
        raise ValueError(f"each side of the board must be from 1 to {LARGEST_SIDE}")
    for number, row in enumerate(rows, 1):
        if len(row) != width or row.strip("123456789"):
            raise ValueError(f"line {number}: a row must be {width} digits from 1 to 9")
    return ["".join(row[x] for row in reversed(rows)) for x in range(width)]


def read_answer(data: bytes) -> Answer:
    moves: Answer = []
    for number, line in enumerate(lines_of(data), 1):
        if found := re.fullmatch(r"\s*([0-9]{1,9})\s+([0-9]{1,9})\s*", line):
            moves.append((int(found[1]), int(found[2])))
        elif line.strip():
            raise Invalid(f"line {number}: {line[:40]!a} is not COLUMN ROW")
    return moves


def write_answer(moves: Answer) -> str:
    return "".join(f"{x} {y}\n" for x, y in moves)


def score(problem: Problem, answer: Answer) -> int:
    """Raises Invalid if the answer breaks a rule."""
    return play(problem, answer)[1]


# Only SameGame needs the rest of this file.


def colour_at(board: Board, cell: Cell) -> str | None:
    x, y = cell
    return board[x][y] if 0 <= x < len(board) and 0 <= y < len(board[x]) else None


def group_at(board: Board, start: Cell) -> set[Cell]:
    colour = colour_at(board, start)
    group: set[Cell] = set()
    edge = [start] if colour else []
    while edge:
        x, y = cell = edge.pop()
        if cell not in group and colour_at(board, cell) == colour:
            group.add(cell)
            edge += [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]
    return group


def groups(board: Board) -> Iterator[set[Cell]]:
    """Yields every group that can be taken."""
    seen: set[Cell] = set()
    for x, column in enumerate(board):
        for y in range(len(column)):
            if (x, y) not in seen:
                group = group_at(board, (x, y))
                seen |= group
                if len(group) >= 2:
                    yield group


def without(board: Board, group: set[Cell]) -> Board:
    columns = (
        "".join(colour for y, colour in enumerate(column) if (x, y) not in group)
        for x, column in enumerate(board)
    )
    return [column for column in columns if column]


def play(board: Board, moves: list[Cell]) -> tuple[Board, int]:
    """Returns what is left of the board, and the score."""
    points = 0
    for number, (x, y) in enumerate(moves, 1):
        group = group_at(board, (x, y))
        if len(group) < 2:
            raise Invalid(f"move {number}: there is no group at {x} {y}")
        points += (len(group) - 2) ** 2
        board = without(board, group)
    return board, points if board else points + CLEAR_BONUS
