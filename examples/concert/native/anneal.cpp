// An outside solver: the module's own start and changes, in a plain annealing loop at native speed.
#include <cmath>
#include <ctime>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include "../evofarm.h"
#include "graft.h"

// What evofarm gives a module.
void evo_host_plain_text() {}
void evo_host_output(const void *bytes, size_t size) { fwrite(bytes, 1, size, stdout); }
void evo_host_refuse(const char *text, size_t size) { fprintf(stderr, "%.*s\n", int(size), text), exit(1); }

bool load_without_seats(const char *text);

static std::string read_file(const char *path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

static double cpu_milliseconds() { return 1000.0 * clock() / CLOCKS_PER_SEC; }

int main(int count, char **args) {
  if (count != 15) {
    fprintf(stderr, "usage: anneal PROBLEM PARENT SEED MILLISECONDS FROM TO HEAT COOLING SWAPS SECTIONS JOINS SEATS MATE GRAFTS\n");
    return 2;
  }
  const std::string problem = read_file(args[1]), parent = read_file(args[2]);
  const double length = atof(args[4]), from = atof(args[5]), to = atof(args[6]), heat = atof(args[7]), cooling = atof(args[8]);
  // How often each kind of change is made, for one nudge, in the order of change.cpp.
  const std::vector<double> weights = {atof(args[9]), atof(args[10]), 1, atof(args[11]), atof(args[12])};
  double all_weights = 0;
  for (double weight : weights) all_weights += weight;

  evo_candidate c = {};
  c.dice = atoll(args[3]);
  // The seats take most of the set-up, so a run that goes on from a parent does without them.
  if (parent.empty()) evo_load(problem.c_str(), problem.size());
  else load_without_seats(problem.c_str());
  evo_begin(&c, parent.empty() ? nullptr : parent.c_str(), parent.size());
  auto fraction = [&] { return ((evo_random(&c) >> 11) + 1) * 0x1p-53; };

  Answer mate;
  if (const std::string text = read_file(args[13]); !text.empty()) mate.read(text.c_str());
  const double grafts = mate.places.empty() ? 0 : atof(args[14]);

  const double began = cpu_milliseconds();
  for (double done = 0; done < 1; done = (cpu_milliseconds() - began) / length) {
    if (done < grafts) {
      Graft(mate.places).attempt({mate.places[evo_below(&c, mate.places.size())], 15 * std::pow(20, fraction())});
      c.merit = stage.score;
      continue;
    }
    const double temperature = heat * c.scale * std::pow(cooling, -(from + done * (to - from)));
    for (int steps = 0; steps < 200;) {
      c.kind = 0;
      for (double drawn = fraction() * all_weights; c.kind + 1 < weights.size() && (drawn -= weights[c.kind]) > 0;) c.kind++;
      const double merit = c.merit, floor = merit + temperature * std::log(fraction());
      steps += evo_change(&c, floor);
      if (c.merit < floor) evo_undo(), c.merit = merit;
    }
  }
  evo_answer();
}
