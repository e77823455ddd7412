// Good places for musicians, in rows along the stage's edges.
#pragma once

#include "view.h"

// A little over the spacing, so that rounding breaks no rule.
constexpr double contact = spacing + 1e-9;

// Hexagonal rows are so far apart.
constexpr double row_gap = 8.661;

struct Seats {
  // The first `heard` are in the two outer rows.
  std::vector<Point> places;
  size_t heard = 0;
  // For each instrument and each of those, the impact if all of them are taken.
  std::vector<std::vector<float>> impacts;

  Seats() {
    const size_t count = problem.instruments.size();
    add_rows(0);
    heard = places.size();
    const Point size = problem.high - problem.low;
    for (double depth = spacing + row_gap; places.size() < 6 * count && depth < std::min(size.x, size.y) / 2 + row_gap; depth += row_gap) add_rows(depth);
    if (places.size() < count) {
      places.clear(), heard = 0;
      for (double x = 0; x <= size.x; x += spacing) {
        for (double y = 0; y <= size.y; y += spacing) add(problem.low + Point{x, y});
      }
    }
    impacts.assign(tastes.size(), std::vector<float>(heard));
    View view;
    for (size_t p = 0; p < heard; p++) {
      view.look(places[p]);
      for (size_t other = 0; other < heard; other++) {
        if (other != p) view.block(places[other]);
      }
      for (size_t i = 0; i < tastes.size(); i++) impacts[i][p] = view.impact(i);
    }
  }

  const Point *in_the_way(Point p) const {
    auto found = std::find_if(places.rbegin(), places.rend(), [&](Point other) { return (other - p).squared() < spacing * spacing; });
    return found == places.rend() ? nullptr : &*found;
  }

  void add(Point p) {
    if ((problem.on_stage(p) - p).squared() == 0 && !in_the_way(p)) places.push_back(p);
  }

  // Adds a row at some depth behind each edge.
  void add_rows(double depth) {
    const Point low = problem.low, high = problem.high, corners[] = {low, {high.x, low.y}, high, {low.x, high.y}};
    const Point directions[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    for (int side = 0; side < 4; side++) {
      const Point along = directions[side], inwards = directions[(side + 1) % 4], first = corners[side] + inwards * depth;
      for (double at = depth; at <= (corners[(side + 1) % 4] - corners[side]).dot(along) - depth;) {
        const Point p = first + along * at;
        if (const Point *other = in_the_way(p)) {
          at += (*other - p).dot(along) + std::sqrt(contact * contact - std::pow((*other - p).dot(inwards), 2));
        } else {
          add(p);
          at += depth == 0 ? leave_gap(p, along, inwards) : contact;
        }
      }
    }
  }

  // Returns the way to the next place on the edge. Where it pays, that leaves a gap through which
  // a place in the second row just sees the attendee who matters most.
  double leave_gap(Point p, Point along, Point inwards) {
    View view;
    view.look(p);
    view.block(p + (inwards + along * 0.5) * 5), view.block(p + (inwards - along * 0.5) * 5);
    double total = 0;
    size_t instrument = 0, fan = 0;
    for (size_t i = 0; i < tastes.size(); i++) {
      if (view.impact(i) > total) total = view.impact(instrument = i);
    }
    auto impact_on = [&](size_t attendee) { return view.reach[attendee] * tastes[instrument][attendee]; };
    for (size_t attendee = 0; attendee < view.reach.size(); attendee++) fan = impact_on(attendee) > impact_on(fan) ? attendee : fan;

    Point ray;
    double half = musician_radius, cosine = 1;
    for (int refined = 0; refined < 8; refined++) {
      ray = p + along * half - problem.attendees[fan];
      ray = ray * (1 / ray.length());
      cosine = std::max(0.1, ray.dot(inwards));
      half = (musician_radius + 1e-3) / cosine;
    }
    if (cosine < 0.55 || impact_on(fan) * cosine <= total * (1 - cosine)) return contact;
    add(p + along * half + ray * (half * std::abs(ray.dot(along)) + row_gap));
    return 2 * half;
  }
};
