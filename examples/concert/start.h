// The first places.
#pragma once
#include "evofarm.h"

#include "seats.h"

static std::vector<Point> start(const Seats &seats, evo_candidate *dice) {
  const size_t count = problem.instruments.size();
  const std::vector<Point> &places = seats.places;
  if (places.size() < count) return evo_refuse("the musicians do not fit on the stage in rows"), std::vector<Point>();

  // What each instrument would add at each place.
  struct Worth {
    float loudness, closeness = 1, pull;
  };
  std::vector<std::vector<Worth>> worths(tastes.size(), std::vector<Worth>(places.size()));
  for (size_t i = 0; i < tastes.size(); i++) {
    for (size_t p = 0; p < seats.heard; p++) worths[i][p].loudness = std::max(0.0f, seats.impacts[i][p]);
  }

  // Each section knows its best free place. The one with the most to gain goes next, with some luck.
  struct Section {
    std::vector<int> waiting;
    double luck;
    size_t best;
  };
  std::vector<Section> sections(tastes.size());
  std::vector<char> taken(places.size());
  auto value = [&](size_t i, size_t p) { return taken[p] ? -1 : worths[i][p].loudness * worths[i][p].closeness + worths[i][p].pull; };
  auto choose = [&](size_t i) {
    for (size_t p = 0; p < places.size(); p++) sections[i].best = value(i, p) > value(i, sections[i].best) ? p : sections[i].best;
  };
  for (size_t k = 0; k < count; k++) sections[problem.instruments[k]].waiting.push_back(k);
  for (size_t i = 0; i < sections.size(); i++) sections[i].luck = 100 + evo_below(dice, 20), choose(i);
  std::vector<Point> chosen(count);
  for (size_t left = count; left > 0; left--) {
    auto claim = [&](size_t i) { return sections[i].waiting.empty() ? -1 : sections[i].luck * value(i, sections[i].best); };
    size_t next = 0;
    for (size_t i = 0; i < sections.size(); i++) {
      if (taken[sections[i].best] && !sections[i].waiting.empty()) choose(i);
      if (claim(i) > claim(next)) next = i;
    }
    const size_t best = sections[next].best;
    taken[best] = true, chosen[sections[next].waiting.back()] = places[best];
    sections[next].waiting.pop_back();
    for (size_t p = 0; p < places.size() && problem.has_closeness(); p++) {
      const float near = taken[p] ? 0 : 1 / (places[p] - places[best]).length();
      worths[next][p].closeness += near, worths[next][p].pull += near * worths[next][best].loudness;
    }
  }
  return chosen;
}
