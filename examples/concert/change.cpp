// The candidate's exports, and its kinds of change.
#include "evofarm.h"
#include "stage.h"
#include "start.h"

static const Seats *seats;
static evo_candidate *candidate;

enum Kind {
  swap_two,       // two musicians change places
  swap_sections,  // so do several of two instruments
  nudge,          // one moves a little, and pushes others aside
  join,           // one jumps to another's side
  take_seat,      // one jumps to a seat
  kinds
};

static double fraction() { return (evo_random(candidate) >> 11) * 0x1p-53; }
static int any_musician() { return evo_below(candidate, stage.musicians.size()); }
static int any_of(const std::vector<int> &list) { return list[evo_below(candidate, list.size())]; }

static Point any_direction() {
  const double angle = 2 * M_PI * fraction();
  return {std::cos(angle), std::sin(angle)};
}

// Returns a place that touches a centre, in about some direction. At an edge of the stage, it gives way along the edge.
static Point touching(Point centre, Point direction) {
  Point way = direction * (contact / direction.length());
  const Point kept = problem.on_stage(centre + way) - centre;
  auto rest = [](double part, double sign) { return std::copysign(std::sqrt(std::max(0.0, contact * contact - part * part)), sign); };
  if (std::abs(kept.x - way.x) > 1e-10) way = {kept.x, rest(kept.x, way.y)};
  else if (std::abs(kept.y - way.y) > 1e-10) way = {rest(kept.y, way.x), kept.y};
  return problem.on_stage(centre + way);
}

// Plans a step, and those of the musicians whom it pushes aside. It fails if they are too many, or are stuck.
static bool plan(int k, Point to, size_t most) {
  std::vector<Step> &steps = stage.steps;
  if (to.x == stage.musicians[k].at.x && to.y == stage.musicians[k].at.y) return false;
  steps.push_back({k, to});
  for (size_t i = 0; i < steps.size(); i++) {
    const Point pusher = steps[i].to;
    for (size_t before = 0; before < i; before++) {
      if ((steps[before].to - pusher).squared() < spacing * spacing) return false;
    }
    for (const Stage::Musician &other : stage.musicians) {
      const int j = &other - stage.musicians.data();
      const Point way = other.at - pusher;
      if (way.squared() >= spacing * spacing || std::any_of(steps.begin(), steps.end(), [&](const Step &s) { return s.musician == j; })) continue;
      if (steps.size() >= most || way.squared() == 0) return false;
      steps.push_back({j, touching(pusher, way)});
    }
  }
  return true;
}

// Returns a place that touches a musician and, if it can, a second one.
static Point beside(int anchor) {
  const Point centre = stage.musicians[anchor].at, rough = touching(centre, any_direction());
  for (const Stage::Musician &other : stage.musicians) {
    const Point way = other.at - centre;
    if ((other.at - rough).squared() >= spacing * spacing || way.squared() == 0) continue;
    const double aside = std::copysign(std::sqrt(std::max(0.0, contact * contact / way.squared() - 0.25)), way.cross(rough - centre));
    return problem.on_stage(centre + way * 0.5 + Point{-way.y, way.x} * aside);
  }
  return rough;
}

// Of two musicians, the one who adds less has more to gain from a new place.
static int weak_musician() {
  const int a = any_musician(), b = any_musician();
  return stage.musicians[a].impact < stage.musicians[b].impact ? a : b;
}

// The others seldom gain more than this when a musician's shadow moves.
static double shadow_slack() { return 0.25 * candidate->merit / stage.musicians.size(); }

// How many musicians a jump may move. Most jumps push nobody, which is quicker.
static size_t jump_crowd() { return evo_below(candidate, 4) == 0 ? 7 : 1; }

// Plans a change, and reports whether it may reach the floor.
static bool propose(double loss_allowed) {
  const bool jumps = candidate->kind == join || candidate->kind == take_seat;
  const int k = jumps ? weak_musician() : any_musician(), instrument = problem.instruments[k];
  const Point at = stage.musicians[k].at;
  int other = any_musician();
  switch (candidate->kind) {
    case swap_two:
      stage.swaps.push_back({k, other});
      return stage.swap_gain(k, other) > -loss_allowed;
    case swap_sections: {
      // Those nearest to the two musicians change places.
      std::vector<int> ours = stage.sections[instrument], theirs = stage.sections[problem.instruments[other]];
      if (ours == theirs) return false;
      for (auto [list, centre] : {std::pair{&ours, at}, std::pair{&theirs, stage.musicians[other].at}}) {
        std::sort(list->begin(), list->end(), [c = centre](int a, int b) { return (stage.musicians[a].at - c).squared() < (stage.musicians[b].at - c).squared(); });
      }
      const size_t count = std::min({ours.size(), theirs.size(), size_t(2 + evo_below(candidate, 2 * ours.size()))});
      for (size_t i = 0; i < count; i++) stage.swaps.push_back({ours[i], theirs[i]});
      return true;
    }
    case nudge:
      return plan(k, problem.on_stage(at + any_direction() * (20 * std::pow(0.005, fraction()))), 1 + evo_below(candidate, 10));
    case join: {
      if (problem.has_closeness() && evo_below(candidate, 4) > 0) other = any_of(stage.sections[instrument]);
      const Point to = beside(other);
      const double hoped = stage.gain(k, to, stage.views[other].impact(instrument)) + shadow_slack();
      return hoped > -loss_allowed && plan(k, to, jump_crowd());
    }
    default: {
      if (!seats || seats->heard == 0) return false;
      const int seat = evo_below(candidate, seats->heard);
      const double hoped = stage.gain(k, seats->places[seat], seats->impacts[instrument][seat]) + shadow_slack();
      return hoped > -loss_allowed && plan(k, seats->places[seat], jump_crowd());
    }
  }
}

static void publish() { candidate->score = std::llround(candidate->merit = stage.score); }

bool load_without_seats(const char *text) {
  if (!problem.read(text)) return false;
  for (const std::vector<double> &taste : problem.tastes) tastes.emplace_back(taste.begin(), taste.end());
  return true;
}

void evo_load(const char *text, size_t) {
  if (load_without_seats(text)) seats = new Seats;
}

void evo_begin(evo_candidate *c, const char *text, size_t) {
  candidate = c;
  Answer answer;
  if (text ? !answer.read(text) : (answer.places = start(*seats, c)).empty()) return;
  stage.begin(answer.places);
  c->kinds = kinds;
  c->scale = 1 + 0.001 * stage.score / stage.musicians.size();
  publish();
}

uint32_t evo_change(evo_candidate *c, double floor) {
  stage.forget();
  if (!propose(c->merit - floor)) return stage.forget(), 1;
  if (stage.steps.empty()) {
    stage.make_swaps();
  } else {
    stage.move_movers();
    if (c->kind == nudge || stage.score + shadow_slack() >= floor) stage.move_shadows();
    else stage.undo();
  }
  publish();
  return 1 + stage.swaps.size() + 20 * stage.steps.size();
}

void evo_undo() { stage.undo(); }

void evo_answer() {
  const char *before = "{\"placements\": [\n";
  for (const Stage::Musician &m : stage.musicians) evo_printf("%s{\"x\": %.17g, \"y\": %.17g}", before, m.at.x, m.at.y), before = ",\n";
  before = "],\n\"volumes\": [";
  for (const Stage::Musician &m : stage.musicians) evo_printf("%s%s", before, m.impact > 0 ? "10" : "0"), before = ", ";
  evo_printf("]}\n");
}
