#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

struct Point {
  double x, y;
  Point operator+(Point p) const { return {x + p.x, y + p.y}; }
  Point operator-(Point p) const { return {x - p.x, y - p.y}; }
  Point operator*(double factor) const { return {x * factor, y * factor}; }
  double dot(Point p) const { return x * p.x + y * p.y; }
  double cross(Point p) const { return x * p.y - y * p.x; }
  double squared() const { return dot(*this); }
  double length() const { return std::sqrt(squared()); }
};

struct Disc {
  Point centre;
  double radius;

  // The order of these steps decides an exact tangent as the contest did.
  bool blocks(Point from, Point to) const {
    const Point way = to - from;
    const double share = (centre - from).dot(way) / way.squared();
    return (from + way * (share < 0 ? 0 : share > 1 ? 1 : share) - centre).squared() < radius * radius;
  }
};

constexpr double musician_radius = 5, spacing = 10, full_volume = 10;

struct Problem {
  // Musicians stand between these corners.
  Point low, high;
  std::vector<int> instruments;
  std::vector<Point> attendees;
  // For each instrument, and then each attendee.
  std::vector<std::vector<double>> tastes;
  std::vector<Disc> pillars;

  Point on_stage(Point p) const { return {std::clamp(p.x, low.x, high.x), std::clamp(p.y, low.y, high.y)}; }
  // In the contest, the problems with pillars were those in which closeness counts.
  bool has_closeness() const { return !pillars.empty(); }

  // Refuses a broken file.
  bool read(const char *text);
};

extern Problem problem;

struct Answer {
  std::vector<Point> places;
  std::vector<double> volumes;

  // Refuses an answer that breaks a rule.
  bool read(const char *text);
};
