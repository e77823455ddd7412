// judge PROBLEM ANSWER prints a score, or "invalid: REASON". Anything else tells the farm that the judge itself failed.
#include <iostream>

#include "rules.h"

int main(int count, char **args) try {
  if (count != 3) throw std::runtime_error("usage: judge PROBLEM ANSWER");
  const Problem problem(args[1]);
  std::cout << score(problem, read_answer(args[2])) << '\n';
} catch (const Invalid &fault) {
  std::cout << "invalid: " << fault.what() << '\n';
} catch (const std::exception &failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
