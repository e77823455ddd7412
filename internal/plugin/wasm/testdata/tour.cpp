// A travelling salesman, with only a judge, neighbours and crossover. A problem is the name of an asset that has the cities.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "evofarm.h"

static std::vector<double> xs, ys;
static std::vector<int> tour;
static int from, to;

static int64_t distance(int a, int b) { return std::llround(std::hypot(xs[a] - xs[b], ys[a] - ys[b])); }

static int64_t length(const std::vector<int> &order) {
  int64_t sum = 0;
  for (size_t i = 0; i < order.size(); i++) sum += distance(order[i], order[(i + 1) % order.size()]);
  return sum;
}

static std::vector<int> numbers(const char *text) {
  std::vector<int> found;
  for (int number, used; sscanf(text, "%d%n", &number, &used) == 1; text += used) found.push_back(number);
  return found;
}

static std::vector<int> everyone() {
  std::vector<int> order(xs.size());
  std::iota(order.begin(), order.end(), 0);
  return order;
}

void evo_load(const char *problem, size_t) {
  const char *cities = evo_asset(problem, nullptr);
  if (!cities) return (void)evo_refuse("%s names no asset", evo_file_name());
  std::vector<int> places = numbers(cities);
  for (size_t i = 0; i + 1 < places.size(); i += 2) xs.push_back(places[i]), ys.push_back(places[i + 1]);
  if (places.size() % 2) evo_warn("the last number is ignored");
}

int64_t evo_judge(const char *answer, size_t) {
  std::vector<int> order = numbers(answer), all = everyone();
  if (!std::is_permutation(order.begin(), order.end(), all.begin(), all.end())) return evo_refuse("it must have each city once");
  return length(order);
}

void evo_begin(evo_candidate *c, const char *answer, size_t) {
#ifdef SLOW_START
  for (volatile int turn = 0; turn < SLOW_START;) turn = turn + 1;
#endif
  tour = answer ? numbers(answer) : everyone();
  c->merit = -(c->score = length(tour));
  c->scale = 0.02 * c->score / tour.size();
}

uint32_t evo_change(evo_candidate *c, double) {
  const int n = tour.size();
  from = 1 + evo_below(c, n - 1), to = from + evo_below(c, n - from);
  const int before = tour[from - 1], after = tour[(to + 1) % n];
  c->score += distance(before, tour[to]) + distance(tour[from], after) - distance(before, tour[from]) - distance(tour[to], after);
  c->merit = -c->score;
  evo_undo();
  return 1;
}

void evo_undo(void) { std::reverse(tour.begin() + from, tour.begin() + to + 1); }

void evo_answer(void) {
  for (int city : tour) evo_printf("%d\n", city);
}

// The child begins as the answer does, and has the other cities in the mate's order.
void evo_cross(evo_candidate *dice, const char *answer, size_t, const char *mate, size_t) {
  tour = numbers(answer);
  if (tour.size() != xs.size()) return (void)evo_refuse("it must have each city once");
  tour.resize(evo_below(dice, tour.size()));
  for (int city : numbers(mate)) {
    if (std::find(tour.begin(), tour.end(), city) == tour.end()) tour.push_back(city);
  }
  evo_answer();
}
