// judge PROBLEM ANSWER prints a score, or "invalid: REASON". Anything else tells the farm that the judge itself failed.
#include <iostream>

#include "rules.h"

int main(int count, char **args) try {
  if (count != 3) throw std::runtime_error("usage: judge PROBLEM ANSWER");
  Board board(args[1]);
  for (Cell move : read_moves(args[2])) board.take(move);
  std::cout << board.score << (board.columns.empty() ? " cleared\n" : "\n");
} catch (const Invalid &fault) {
  std::cout << "invalid: " << fault.what() << '\n';
} catch (const std::exception &failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
