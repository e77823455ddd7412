// The files and the judge.
#include "rules.h"

#include <algorithm>

#include "evofarm.h"
#include "json.h"

Problem problem;

void evo_describe() { evo_plain_text(); }

static bool read_json(const char *text, Json &json) {
  const char *at = text;
  if (json.read(at) && Json::skip(at, "") && !*at) return true;
  return evo_refuse("line %td: it is not JSON at \"%.20s\"", 1 + std::count(text, at, '\n'), at);
}

static Point pair(const Json &json) { return json.items.size() == 2 ? Point{json.items[0].number, json.items[1].number} : Point{NAN, NAN}; }

static bool in_range(Point p) { return p.length() < 1e6; }

bool Problem::read(const char *text) {
  Json file;
  if (!read_json(text, file)) return false;
  const Point corner = pair(file["stage_bottom_left"]), size = {file["stage_width"].number, file["stage_height"].number};
  if (!in_range(corner) || !(size.x + size.y <= 20000) || std::min(size.x, size.y) < 2 * spacing) {
    return evo_refuse("it needs a stage_bottom_left, and a stage_width and a stage_height of at least 20, and 20000 at most together");
  }
  low = corner + Point{spacing, spacing};
  high = corner + size - Point{spacing, spacing};

  const std::vector<Json> &audience = file["attendees"].items;
  if (audience.empty() || audience.size() > 30000) return evo_refuse("it must have from 1 to 30000 attendees");
  tastes.resize(audience[0]["tastes"].items.size());
  for (const Json &attendee : audience) {
    const Point at = {attendee["x"].number, attendee["y"].number}, on_stage = at - corner;
    const std::vector<Json> &likes = attendee["tastes"].items;
    const bool is_off_stage = on_stage.x <= 0 || on_stage.y <= 0 || on_stage.x >= size.x || on_stage.y >= size.y;
    if (!in_range(at) || !is_off_stage || likes.size() != tastes.size() ||
        std::any_of(likes.begin(), likes.end(), [](const Json &taste) { return !(std::abs(taste.number) < 1e6); })) {
      return evo_refuse("attendee %zu needs an x and a y off the stage, and %zu tastes between -1000000 and 1000000", attendees.size(), tastes.size());
    }
    attendees.push_back(at);
    for (size_t i = 0; i < likes.size(); i++) tastes[i].push_back(likes[i].number);
  }
  for (const Json &musician : file["musicians"].items) {
    if (!(musician.number >= 0 && musician.number < tastes.size()) || musician.number != int(musician.number)) {
      return evo_refuse("musician %zu has an instrument for which there are no tastes", instruments.size());
    }
    instruments.push_back(musician.number);
  }
  for (const Json &pillar : file["pillars"].items) {
    const Disc disc = {pair(pillar["center"]), pillar["radius"].number};
    if (!in_range(disc.centre) || !(disc.radius >= 0) || (on_stage(disc.centre) - disc.centre).squared() == 0) {
      return evo_refuse("pillar %zu needs a center off the stage, and a radius", pillars.size());
    }
    pillars.push_back(disc);
  }
  return !instruments.empty() || evo_refuse("it has no musicians");
}

bool Answer::read(const char *text) {
  Json file;
  if (!read_json(text, file)) return false;
  const size_t count = problem.instruments.size();
  for (const Json &place : file["placements"].items) places.push_back({place["x"].number, place["y"].number});
  for (const Json &volume : file["volumes"].items) volumes.push_back(volume.number);
  if (file["volumes"].is_null) volumes.assign(count, 1);
  if (places.size() != count || volumes.size() != count) {
    return evo_refuse("it has %zu placements and %zu volumes, for %zu musicians", places.size(), volumes.size(), count);
  }
  for (size_t k = 0; k < count; k++) {
    const Point p = places[k];
    if (!(p.x >= problem.low.x && p.x <= problem.high.x && p.y >= problem.low.y && p.y <= problem.high.y)) {
      return evo_refuse("musician %zu needs numbers x and y that are on the stage, at least 10 from its edges", k);
    }
    if (!(volumes[k] >= 0 && volumes[k] <= full_volume)) return evo_refuse("volume %zu is not from 0 to 10", k);
    for (size_t j = 0; j < k; j++) {
      if ((places[j] - p).squared() < spacing * spacing) return evo_refuse("musicians %zu and %zu are less than 10 apart", j, k);
    }
  }
  return true;
}

static int64_t score_of(const Answer &answer, size_t k) {
  const Point at = answer.places[k];
  const int instrument = problem.instruments[k];
  double closeness = 1;
  std::vector<Disc> discs = problem.pillars;
  for (size_t j = 0; j < answer.places.size(); j++) {
    if (j == k) continue;
    discs.push_back({answer.places[j], musician_radius});
    if (problem.has_closeness() && problem.instruments[j] == instrument) closeness += 1 / (answer.places[j] - at).length();
  }
  int64_t score = 0;
  for (size_t i = 0; i < problem.attendees.size(); i++) {
    const Point attendee = problem.attendees[i], way = attendee - at;
    const double distance = way.length();
    // The first test is far quicker, and rules out most discs.
    auto blocker = std::find_if(discs.begin(), discs.end(), [&](const Disc &disc) {
      return std::abs(way.cross(disc.centre - at)) < 1.001 * disc.radius * distance && disc.blocks(at, attendee);
    });
    if (blocker == discs.end()) {
      score += int64_t(std::ceil(answer.volumes[k] * closeness * std::ceil(1e6 * problem.tastes[instrument][i] / (distance * distance))));
    } else {
      std::rotate(discs.begin(), blocker, blocker + 1);  // It is likely to block others too.
    }
  }
  return score;
}

int64_t evo_judge(const char *text, size_t) {
  Answer answer;
  if (!answer.read(text)) return 0;
  int64_t score = 0;
  for (size_t k = 0; k < answer.places.size(); k++) score += answer.volumes[k] > 0 ? score_of(answer, k) : 0;
  return score;
}
