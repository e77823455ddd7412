// The candidate: where the musicians stand, what each sees, and the score.
#pragma once

#include "view.h"

struct Step {
  int musician;
  Point to;
};

// A Field has the sums of 1/distance to the players of one instrument: plain, and weighted by their impacts.
struct Field {
  float closeness, pull;
};

struct Stage {
  struct Musician {
    Point at;
    double impact, closeness;
    // One whose impact is negative is silent.
    double loudness() const { return full_volume * std::max(0.0, impact); }
  };
  std::vector<Musician> musicians;
  std::vector<View> views;
  // The musicians of each instrument.
  std::vector<std::vector<int>> sections;
  double score;

  // undo uses these. Views go back from spare_views or, if there are no steps, by the same swaps again.
  struct Shadow {
    View *view;
    View::Ray *ray;
    int blockers;
  };
  std::vector<Musician> old_musicians;
  std::vector<Shadow> shadows;
  std::vector<Step> steps;
  std::vector<View> spare_views;
  std::vector<std::pair<int, int>> swaps;

  void begin(const std::vector<Point> &places) {
    sections.resize(tastes.size()), views.resize(places.size());
    for (size_t k = 0; k < places.size(); k++) {
      musicians.push_back({places[k], 0, 1});
      sections[problem.instruments[k]].push_back(k);
    }
    for (size_t k = 0; k < places.size(); k++) look(k), settle(k);
    add_up();
  }

  void look(int k) {
    View &view = views[k];
    view.look(musicians[k].at);
    for (const Musician &other : musicians) {
      if (&other != &musicians[k]) view.block(other.at);
    }
  }

  // Leaves out musician k.
  Field field(int k, Point at) const {
    Field sum = {};
    if (!problem.has_closeness()) return sum;
    for (int j : sections[problem.instruments[k]]) {
      const float near = j == k ? 0 : 1 / std::sqrt(float((musicians[j].at - at).squared()));
      sum.closeness += near, sum.pull += near * float(musicians[j].loudness());
    }
    return sum;
  }

  // What musician k would gain with another place and impact, if nobody else's view changed.
  double gain(int k, Point to, double impact) const {
    const Musician &m = musicians[k];
    const Field now = field(k, m.at), then = field(k, to);
    return (1 + then.closeness) * full_volume * std::max(0.0, impact) + then.pull - m.closeness * m.loudness() - now.pull;
  }

  // Two who play the same instrument never gain by a swap.
  double swap_gain(int a, int b) const {
    const int first = problem.instruments[a], second = problem.instruments[b];
    return first == second ? -INFINITY : gain(a, musicians[b].at, views[b].impact(first)) + gain(b, musicians[a].at, views[a].impact(second));
  }

  // Works out the numbers of a musician who has a new view, and corrects the closeness of the others.
  void settle(int k) {
    Musician &m = musicians[k];
    m.impact = views[k].impact(problem.instruments[k]);
    m.closeness = 1;
    if (!problem.has_closeness()) return;
    for (int j : sections[problem.instruments[k]]) {
      if (j == k) continue;
      const double near = 1 / (musicians[j].at - m.at).length();
      m.closeness += near;
      if (!old_musicians.empty() && !has_moved(j)) musicians[j].closeness += near - 1 / (musicians[j].at - old_musicians[k].at).length();
    }
  }

  bool has_moved(int k) const { return musicians[k].at.x != old_musicians[k].at.x || musicians[k].at.y != old_musicians[k].at.y; }

  void add_up() {
    score = 0;
    for (const Musician &m : musicians) score += m.closeness * m.loudness();
  }

  void make_swaps() {
    old_musicians = musicians;
    for (auto [a, b] : swaps) std::swap(musicians[a].at, musicians[b].at), std::swap(views[a], views[b]);
    for (auto [a, b] : swaps) settle(a), settle(b);
    add_up();
  }

  // Takes the steps in two parts, since the movers' own views often show that the rest is not worth its time.
  void move_movers() {
    old_musicians = musicians;
    spare_views.resize(std::max(spare_views.size(), steps.size()));
    for (const Step &step : steps) musicians[step.musician].at = step.to;
    for (size_t i = 0; i < steps.size(); i++) {
      std::swap(views[steps[i].musician], spare_views[i]);
      look(steps[i].musician), settle(steps[i].musician);
    }
    add_up();
  }

  void move_shadows() {
    for (size_t j = 0; j < musicians.size(); j++) {
      if (has_moved(j)) continue;
      View &view = views[j];
      auto cast = [&](Point centre, int blockers) {
        view.shade({centre, musician_radius}, [&](View::Ray &ray) {
          shadows.push_back({&view, &ray, blockers});
          if (view.cover(ray, blockers)) musicians[j].impact -= blockers * std::ceil(view.open_reach(ray.attendee) * tastes[problem.instruments[j]][ray.attendee]);
        });
      };
      for (const Step &step : steps) cast(step.to, 1), cast(old_musicians[step.musician].at, -1);
    }
    add_up();
  }

  void undo() {
    if (steps.empty() && swaps.empty()) return;
    for (auto shadow = shadows.rbegin(); shadow != shadows.rend(); shadow++) shadow->view->cover(*shadow->ray, -shadow->blockers);
    for (size_t i = 0; i < steps.size(); i++) std::swap(views[steps[i].musician], spare_views[i]);
    for (auto [a, b] : swaps) std::swap(views[a], views[b]);
    musicians.swap(old_musicians);
    add_up();
    forget();
  }

  void forget() { shadows.clear(), steps.clear(), swaps.clear(); }
};

inline Stage stage;
