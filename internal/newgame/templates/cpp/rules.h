// The rules, which the judge and the solver share.
//
// REPLACE: Problem, Answer, read_answer, write_answer and score. They are for SameGame.
#pragma once

#include <algorithm>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

// A column and a row, from 0 at the bottom left.
struct Cell {
  int x, y;
};
using Cells = std::vector<Cell>;
using Answer = Cells;

// An answer breaks the rules.
struct Invalid : std::runtime_error {
  using runtime_error::runtime_error;
};

constexpr size_t largest_side = 32;
constexpr int clear_bonus = 1000;

// Returns a file's lines, without a byte order mark or the spaces at their ends.
inline std::vector<std::string> lines_of(const std::string &path) {
  std::ifstream file(path);
  if (!file) throw std::runtime_error("cannot read " + path);
  std::vector<std::string> lines;
  for (std::string line; std::getline(file, line);) {
    if (lines.empty() && line.rfind("\xEF\xBB\xBF", 0) == 0) line.erase(0, 3);
    lines.push_back(line.substr(0, line.find_last_not_of(" \t\r") + 1));
  }
  while (!lines.empty() && lines.back().empty()) lines.pop_back();
  return lines;
}

struct Problem {
  // Each goes from the bottom up.
  std::vector<std::string> columns;
  int points = 0;

  explicit Problem(const std::string &path) {
    const std::vector<std::string> rows = lines_of(path);
    if (rows.empty() || std::max(rows.size(), rows[0].size()) > largest_side) throw std::runtime_error("each side of the board must be from 1 to 32");
    columns.resize(rows[0].size());
    for (size_t y = rows.size(); y-- > 0;) {
      if (rows[y].size() != columns.size() || rows[y].find_first_not_of("123456789") != std::string::npos) {
        throw std::runtime_error("line " + std::to_string(y + 1) + ": a row must be " + std::to_string(columns.size()) + " digits from 1 to 9");
      }
      for (size_t x = 0; x < columns.size(); x++) columns[x] += rows[y][x];
    }
  }

  // Returns 0 for an empty cell.
  char at(Cell c) const { return c.x >= 0 && c.y >= 0 && size_t(c.x) < columns.size() && size_t(c.y) < columns[c.x].size() ? columns[c.x][c.y] : 0; }

  // Lists cells that can be taken: at least one of each group.
  Cells choices() const {
    Cells all;
    for (int x = 0; x < int(columns.size()); x++) {
      for (int y = 0; y < int(columns[x].size()); y++) {
        if (at({x, y}) == at({x + 1, y}) || at({x, y}) == at({x, y + 1})) all.push_back({x, y});
      }
    }
    return all;
  }

  void take(Cell cell) {
    const int size = at(cell) ? erase(cell, at(cell)) : 0;
    if (size < 2) throw Invalid("there is no group at " + std::to_string(cell.x) + " " + std::to_string(cell.y));
    for (std::string &column : columns) column.erase(std::remove(column.begin(), column.end(), 0), column.end());
    columns.erase(std::remove(columns.begin(), columns.end(), ""), columns.end());
    points += (size - 2) * (size - 2) + (columns.empty() ? clear_bonus : 0);
  }

 private:
  int erase(Cell c, char colour) {
    if (at(c) != colour) return 0;
    columns[c.x][c.y] = 0;
    return 1 + erase({c.x - 1, c.y}, colour) + erase({c.x + 1, c.y}, colour) + erase({c.x, c.y - 1}, colour) + erase({c.x, c.y + 1}, colour);
  }
};

inline Answer read_answer(const std::string &path) {
  const std::vector<std::string> lines = lines_of(path);
  Answer moves;
  for (size_t i = 0; i < lines.size(); i++) {
    std::istringstream words(lines[i]);
    if (Cell cell; words >> cell.x >> cell.y && words.eof()) {
      moves.push_back(cell);
    } else if (!lines[i].empty()) {
      throw Invalid("line " + std::to_string(i + 1) + " is not COLUMN ROW");
    }
  }
  return moves;
}

inline void write_answer(std::ostream &&file, const Answer &answer) {
  for (Cell move : answer) file << move.x << ' ' << move.y << '\n';
}

// Throws Invalid if the answer breaks a rule.
inline long long score(Problem board, const Answer &answer) {
  for (Cell move : answer) board.take(move);
  return board.points;
}
