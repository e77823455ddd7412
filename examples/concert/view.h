// What can be seen from one place on the stage.
#pragma once

#include <algorithm>
#include <cstdint>

#include "rules.h"

// The tastes again, in a type of which the processor takes four at a time.
inline std::vector<std::vector<float>> tastes;

// A View has the attendees in the order of their directions, so a disc need only look at those that lie its way.
struct View {
  static constexpr int sectors = 512;
  struct Ray {
    uint16_t attendee, blockers;
  };

  Point from;
  std::vector<Ray> rays;
  // The rays of sector s are those from bounds[s] to bounds[s + 1].
  std::vector<uint16_t> bounds;
  // For each attendee, the impact of a taste of 1, or 0 if something is in the way.
  std::vector<float> reach;

  // A direction is from 0 to 4. It rises with the angle, though not evenly, and is far quicker to find.
  static double direction(Point way, double inverse_size) { return way.y >= 0 ? 1 - way.x * inverse_size : 3 + way.x * inverse_size; }
  static double inverse_size(Point way) { return 1 / (std::abs(way.x) + std::abs(way.y)); }
  float open_reach(int attendee) const { return 1e6 / (problem.attendees[attendee] - from).squared(); }

  // Makes the view from a place, with only the pillars in the way.
  void look(Point place) {
    static std::vector<uint16_t> sector_of;
    const int count = problem.attendees.size();
    from = place;
    sector_of.resize(count), rays.resize(count), reach.resize(count), bounds.assign(sectors + 1, 0);
    uint16_t *const first = bounds.data() + 1;
    for (int i = 0; i < count; i++) {
      const Point way = problem.attendees[i] - from;
      sector_of[i] = int(direction(way, inverse_size(way)) * (sectors / 4)) % sectors;
      first[sector_of[i]]++;
      reach[i] = open_reach(i);
    }
    for (int sector = 0, sum = 0; sector < sectors; sector++) sum += first[sector], first[sector] = sum - first[sector];
    for (int i = 0; i < count; i++) rays[first[sector_of[i]]++] = {uint16_t(i), 0};
    for (const Disc &pillar : problem.pillars) shade(pillar, [&](Ray &ray) { cover(ray, 1); });
    // Pillars never move, so the rays that they block can go.
    int kept = 0;
    for (int sector = 0, i = 0; sector < sectors; first[sector++] = kept) {
      for (; i < first[sector]; i++) rays[kept] = rays[i], kept += rays[kept].blockers == 0;
    }
    rays.resize(kept);
  }

  // Calls use for each ray that a disc blocks.
  template <class Use>
  void shade(const Disc &disc, Use use) {
    const Point way = disc.centre - from;
    const double inverse = inverse_size(way), size = disc.radius * inverse;
    // The half width is an upper bound, for a disc that is not too near.
    const double middle = direction(way, inverse) + 4, half_width = size < 0.55 ? size * (1 + 1.5 * size) : 2;
    const int first = int((middle - half_width) * (sectors / 4)), last = std::min(int((middle + half_width) * (sectors / 4)), first + sectors - 1);
    const int count = rays.size(), end = bounds[last % sectors + 1] + (last / sectors - first / sectors) * count;
    for (int i = bounds[first % sectors]; i < end; i++) {
      Ray &ray = rays[i < count ? i : i - count];
      if (disc.blocks(from, problem.attendees[ray.attendee])) use(ray);
    }
  }

  void block(Point musician) {
    shade({musician, musician_radius}, [&](Ray &ray) { cover(ray, 1); });
  }

  // Adds a blocker to a ray, or takes one away. It reports whether that changes what is seen.
  bool cover(Ray &ray, int blockers) {
    ray.blockers += blockers;
    if (ray.blockers != (blockers > 0)) return false;
    reach[ray.attendee] = ray.blockers ? 0 : open_reach(ray.attendee);
    return true;
  }

  // The sum of an instrument's impacts.
  double impact(int instrument) const {
    const float *taste = tastes[instrument].data(), *seen = reach.data();
    const int count = reach.size();
    float sum = 0;
#pragma clang loop vectorize(enable) interleave_count(4)
    for (int i = 0; i < count; i++) sum += std::ceil(seen[i] * taste[i]);
    return sum;
  }
};
