// Simulated annealing. A change plays the end of the game again, at random.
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

struct State {
  Cells moves;
  int score;
};

static std::mt19937_64 dice;
static volatile std::sig_atomic_t interrupted;

// Plays some moves, and then on to the end. Sparing one colour lets it gather into a large group.
static State finish(Board board, Cells moves, char spared) {
  for (Cell move : moves) board.take(move);
  for (Cells choices = board.choices(); !choices.empty(); choices = board.choices()) {
    const size_t others = std::partition(choices.begin(), choices.end(), [&](Cell c) { return board.at(c) != spared; }) - choices.begin();
    moves.push_back(choices[dice() % (others > 0 ? others : choices.size())]);
    board.take(moves.back());
  }
  return {moves, board.score};
}

static char commonest(const Board &board) {
  std::vector<int> counts(128);
  for (const std::string &column : board.columns) {
    for (char colour : column) counts[colour]++;
  }
  return std::max_element(counts.begin(), counts.end()) - counts.begin();
}

static void write(std::ostream &&file, const State &state) {
  for (Cell move : state.moves) file << move.x << ' ' << move.y << '\n';
}

// CPU time is fair on a busy machine.
static double cpu_milliseconds() { return 1000.0 * std::clock() / CLOCKS_PER_SEC; }

int main(int count, char **args) {
  // Each argument is NAME=VALUE.
  std::map<std::string, std::string> given;
  for (int i = 1; i < count; i++) {
    const std::string arg = args[i];
    given[arg.substr(0, arg.find('='))] = arg.substr(arg.find('=') + 1);
  }
  auto number = [&](const char *name) { return std::stod(given.at(name)); };
  const double length = number("milliseconds"), from = number("from"), to = number("to"), heat = number("heat");
  const size_t tail = number("tail");
  dice.seed(number("seed"));
  std::signal(SIGINT, [](int) { interrupted = 1; });  // The farm sends it to end a run early.

  const Board board(given.at("problem"));
  const char spared = number("spare") ? commonest(board) : 0;
  State current = finish(board, read_moves(given.at("parent")), spared), best = current;
  const double began = cpu_milliseconds();
  for (double done = 0; done < 1 && !interrupted; done = (cpu_milliseconds() - began) / length) {
    const double temperature = heat * (1 - (from + done * (to - from)));
    Cells kept = current.moves;
    kept.resize(kept.size() - std::min(kept.size(), size_t(1 + dice() % tail)));
    const State changed = finish(board, kept, spared);
    if (changed.score >= current.score - temperature * std::exponential_distribution<>()(dice)) current = changed;
    if (current.score > best.score) best = current;
  }
  if (best.score > current.score) write(std::ofstream(given.at("checkpoint")), best);
  write(std::ofstream(given.at("answer")), current);
}
