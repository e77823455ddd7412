// Crossover: a part of the stage takes the layout that it has in a mate.
#pragma once

#include "../stage.h"

class Graft {
  const std::vector<Point> &mate;
  // Where each musician will stand. Those who are loose have no place yet.
  std::vector<Point> places;
  std::vector<int> loose;
  // Those who get a place that the mate has given to another instrument.
  std::vector<int> misfits;

  static bool collide(Point a, Point b) { return (a - b).squared() < spacing * spacing; }
  bool is_loose(int k) const { return std::count(loose.begin(), loose.end(), k); }

  bool is_free(Point p) const {
    for (size_t k = 0; k < places.size(); k++) {
      if (collide(places[k], p) && !is_loose(k)) return false;
    }
    return true;
  }

  // Gives a place to the nearest loose musician who suits it.
  template <class Suits>
  bool fill(Point p, Suits suits) {
    auto cost = [&](int k) { return suits(k) ? (places[k] - p).squared() : INFINITY; };
    const auto nearest = std::min_element(loose.begin(), loose.end(), [&](int a, int b) { return cost(a) < cost(b); });
    if (nearest == loose.end() || !suits(*nearest)) return false;
    places[*nearest] = p;
    loose.erase(nearest);
    return true;
  }

  // Plans the mate's layout within a disc. It fails if a musician is left with no place.
  bool plan(Disc part) {
    auto within = [&](Point p) { return (p - part.centre).length() < part.radius; };
    std::vector<int> outside;
    for (size_t k = 0; k < mate.size(); k++) {
      const Point at = stage.musicians[k].at;
      places.push_back(at);
      (within(at) || std::any_of(mate.begin(), mate.end(), [&](Point p) { return within(p) && collide(p, at); }) ? loose : outside).push_back(k);
    }
    std::vector<Point> open;
    for (size_t m = 0; m < mate.size(); m++) {
      if (within(mate[m]) && !fill(mate[m], [&](int k) { return problem.instruments[k] == problem.instruments[m]; })) open.push_back(mate[m]);
    }
    // If the mate has more musicians there, the quietest come from elsewhere.
    std::sort(outside.begin(), outside.end(), [](int a, int b) { return stage.musicians[a].impact > stage.musicians[b].impact; });
    while (loose.size() < open.size()) loose.push_back(outside.back()), outside.pop_back();
    misfits = loose;
    open.insert(open.end(), mate.begin(), mate.end());
    for (Point p : open) {
      if (!loose.empty() && is_free(p)) fill(p, [](int) { return true; });
    }
    return loose.empty();
  }

  static void make_best_swap(int k) {
    double most = 0;
    stage.forget();
    for (size_t j = 0; j < stage.musicians.size(); j++) {
      if (const double gain = stage.swap_gain(k, j); gain > most) most = gain, stage.swaps = {{k, j}};
    }
    stage.make_swaps();
  }

 public:
  explicit Graft(const std::vector<Point> &mate) : mate(mate) {}

  // Grafts a part, and keeps the result unless it scores less.
  void attempt(Disc part) {
    if (!plan(part)) return;
    static Stage before;
    stage.forget();
    before = stage;
    for (size_t k = 0; k < places.size(); k++) {
      if ((places[k] - stage.musicians[k].at).squared() > 0) stage.steps.push_back({int(k), places[k]});
    }
    stage.move_movers(), stage.move_shadows();
    for (int round = 0; round < 2; round++) std::for_each(misfits.begin(), misfits.end(), make_best_swap);
    if (stage.score < before.score) std::swap(stage, before);
  }
};
