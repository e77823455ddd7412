// Simulated annealing: change the answer at random, and keep fewer and fewer changes that hurt.
//
// One run is a part of a cooling. It starts from a parent and writes its current state, so that
// the farm can copy the better states over the worse between two runs.
#include <cmath>
#include <csignal>
#include <ctime>
#include <iostream>
#include <map>
#include <random>

#include "rules.h"

static std::mt19937_64 dice;
static volatile std::sig_atomic_t interrupted;

// Each argument is NAME=VALUE. game.yaml lists them.
static std::map<std::string, std::string> arguments;

static const std::string &text(const std::string &name) {
  if (!arguments.count(name)) throw std::runtime_error("the argument " + name + "=VALUE is missing; see game.yaml");
  return arguments[name];
}

static double number(const std::string &name) { return std::stod(text(name)); }

// REPLACE: this struct. The rest of the file suits any task.
struct Search {
  const Problem problem{text("problem")};
  // The farm tunes these two parameters.
  const size_t tail = number("tail");
  const char spared = number("spare") ? commonest_colour() : 0;

  // Returns any valid answer.
  Answer first() const { return finish({}); }

  // Returns a valid answer that differs a little.
  Answer change(Answer moves) const {
    moves.resize(moves.size() - std::min(moves.size(), size_t(1 + dice() % tail)));
    return finish(moves);
  }

  // Higher is better. If your task minimises, return minus the score.
  double merit(const Answer &answer) const { return score(problem, answer); }

  // Plays on to the end. Sparing one colour lets it gather into a large group.
  Answer finish(Answer moves) const {
    Problem board = problem;
    for (Cell move : moves) board.take(move);
    for (Cells choices = board.choices(); !choices.empty(); choices = board.choices()) {
      const size_t others = std::partition(choices.begin(), choices.end(), [&](Cell c) { return board.at(c) != spared; }) - choices.begin();
      moves.push_back(choices[dice() % (others > 0 ? others : choices.size())]);
      board.take(moves.back());
    }
    return moves;
  }

  char commonest_colour() const {
    std::vector<int> counts(128);
    for (const std::string &column : problem.columns) {
      for (char colour : column) counts[colour]++;
    }
    return std::max_element(counts.begin(), counts.end()) - counts.begin();
  }
};

struct State {
  Answer answer;
  double merit;
};

// CPU time is fair on a busy machine.
static double cpu_milliseconds() { return 1000.0 * std::clock() / CLOCKS_PER_SEC; }

int main(int count, char **args) try {
  for (int i = 1; i < count; i++) {
    const std::string arg = args[i];
    arguments[arg.substr(0, arg.find('='))] = arg.substr(arg.find('=') + 1);
  }
  const double length = number("milliseconds"), from = number("from"), to = number("to"), heat = number("heat");
  dice.seed(number("seed"));
  std::signal(SIGINT, [](int) { interrupted = 1; });  // The farm sends it to end a run early.

  Search search;
  auto rated = [&](const Answer &answer) { return State{answer, search.merit(answer)}; };
  const bool fresh = std::ifstream(text("parent")).peek() == EOF;
  State current = rated(fresh ? search.first() : read_answer(text("parent"))), best = current;
  const double began = cpu_milliseconds();
  for (double done = 0; done < 1 && !interrupted; done = (cpu_milliseconds() - began) / length) {
    const double temperature = heat * (1 - (from + done * (to - from)));
    const State changed = rated(search.change(current.answer));
    if (changed.merit >= current.merit - temperature * std::exponential_distribution<>()(dice)) current = changed;
    if (current.merit > best.merit) best = current;
  }
  if (best.merit > current.merit) write_answer(std::ofstream(text("checkpoint")), best.answer);
  write_answer(std::ofstream(text("answer")), current.answer);
} catch (const std::exception &failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
