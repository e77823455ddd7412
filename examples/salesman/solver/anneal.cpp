// Anneals a tour with 2-opt and Or-opt among near neighbours. One run is a part of a cooling.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <ctime>
#include <fstream>
#include <numeric>
#include <random>
#include <string>
#include <vector>

struct Point {
  double x, y;
};

static std::vector<Point> cities;
static std::vector<int> order, place;
static int n;
// TSPLIB rounds distances to whole numbers, and a .cities file to hundredths.
static double unit = 100;

// Takes the last two numbers of each line that begins with numbers. The judge has checked the file.
static void read_cities(const char *path) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    if (line.rfind("\xEF\xBB\xBF", 0) == 0) line.erase(0, 3);
    if (line.find("NODE_COORD_SECTION") != std::string::npos) unit = 1;
    std::vector<double> numbers;
    for (char *at = line.data(), *end; ; at = end) {
      const double number = strtod(at, &end);
      if (end == at) break;
      numbers.push_back(number);
    }
    if (numbers.size() >= 2) cities.push_back({unit * numbers.rbegin()[1], unit * numbers.back()});
  }
  n = cities.size();
}

static int64_t distance(int a, int b) {
  const double dx = cities[a].x - cities[b].x, dy = cities[a].y - cities[b].y;
  return std::sqrt(dx * dx + dy * dy) + 0.5;
}

// Returns the city some steps on from another. The steps may be negative.
static int step(int city, int steps) {
  const int at = place[city] + steps;
  return order[at < 0 ? at + n : at >= n ? at - n : at];
}

// Replaces the edges a-b and c-d with a-c and b-d. b follows a as d follows c.
static void two_opt(int a, int b, int c, int d) {
  if (step(a, 1) != b) std::swap(a, b), std::swap(c, d);
  int i = place[b], j = place[c], count = (j - i + n) % n + 1;
  if (2 * count > n) i = place[d], j = place[a], count = n - count;
  for (; count > 1; count -= 2, i = i + 1 == n ? 0 : i + 1, j = j == 0 ? n - 1 : j - 1) {
    std::swap(order[i], order[j]);
    place[order[i]] = i, place[order[j]] = j;
  }
}

// Every run begins with this, so it must be quick. It looks left and right of each city, until no nearer one can follow.
static std::vector<std::vector<int>> find_neighbours(size_t count) {
  std::vector<int> by_x(n);
  std::iota(by_x.begin(), by_x.end(), 0);
  std::sort(by_x.begin(), by_x.end(), [](int a, int b) { return cities[a].x < cities[b].x; });
  std::vector<std::vector<int>> all(n);
  std::vector<std::pair<double, int>> nearest;
  for (int i = 0; i < n; i++, nearest.clear()) {
    const Point from = cities[by_x[i]];
    for (int way : {-1, 1}) {
      for (int j = i + way; j >= 0 && j < n; j += way) {
        const double dx = cities[by_x[j]].x - from.x, dy = cities[by_x[j]].y - from.y;
        const std::pair<double, int> entry(dx * dx + dy * dy, by_x[j]);
        if (nearest.size() == count && dx * dx > nearest.back().first) break;
        if (nearest.size() == count && entry > nearest.back()) continue;
        if (nearest.size() == count) nearest.pop_back();
        nearest.insert(std::upper_bound(nearest.begin(), nearest.end(), entry), entry);
      }
    }
    for (auto [squared, city] : nearest) all[by_x[i]].push_back(city);
  }
  return all;
}

static void begin(const char *parent, const std::string &first, std::mt19937_64 &random) {
  std::ifstream file(parent);
  for (int city; file >> city;) order.push_back(city - 1);
  if (int(order.size()) != n) {
    order.resize(n);
    std::iota(order.begin(), order.end(), 0);
    if (first != "listed") std::shuffle(order.begin(), order.end(), random);
    for (auto next = order.begin() + 1; first == "nearest" && next < order.end(); next++) {
      auto nearest = next;
      double least = INFINITY;
      for (auto other = next; other < order.end(); other++) {
        const double dx = cities[*other].x - cities[next[-1]].x, dy = cities[*other].y - cities[next[-1]].y;
        if (dx * dx + dy * dy < least) least = dx * dx + dy * dy, nearest = other;
      }
      std::iter_swap(next, nearest);
    }
  }
  place.resize(n);
  for (int i = 0; i < n; i++) place.at(order[i]) = i;
}

static double cpu_milliseconds() { return 1000.0 * clock() / CLOCKS_PER_SEC; }

int main(int count, char **args) {
  if (count != 15) {
    fprintf(stderr, "usage: anneal PROBLEM PARENT SEED MILLISECONDS FROM TO HEAT COLD SHAPE NEIGHBOURS SHIFTS SEGMENT TURN FIRST\n");
    return 2;
  }
  std::mt19937_64 random(atoll(args[3]));
  const double length = atof(args[4]), from = atof(args[5]), to = atof(args[6]), heat = atof(args[7]), cold = atof(args[8]), shifts = atof(args[11]);
  const bool linear = std::string(args[9]) == "linear", turn = atoi(args[13]);
  read_cities(args[1]);
  begin(args[2], args[14], random);
  const auto neighbours = find_neighbours(atoi(args[10]));
  const int segment = std::min(atoi(args[12]), n / 4);
  double scale = 0;
  for (int a = 0; a < n && n > 1; a++) scale += double(distance(a, neighbours[a][0])) / n;

  auto try_changes = [&](double temperature) {
    auto accepts = [&](int64_t loss) { return loss <= 0 || (loss < 12 * temperature && (random() >> 11) * 0x1p-53 < std::exp(-loss / temperature)); };
    for (int i = 0; i < 1000; i++) {
      const uint64_t bits = random();
      const int a = (bits >> 40) * n >> 24, way = bits & 1 ? 1 : -1;
      const int c = neighbours[a][(bits >> 30 & 1023) * neighbours[a].size() >> 10];
      if ((bits >> 20 & 1023) >= 1024 * shifts) {
        const int b = step(a, way), d = step(c, way);
        if (c != b && d != a && accepts(distance(a, c) + distance(b, d) - distance(a, b) - distance(c, d))) two_opt(a, b, c, d);
        continue;
      }
      // The segment from a to z leaves its place between p and q, and goes between c and d, with a beside c.
      const int extent = (bits >> 10 & 1023) * segment >> 10, side = turn && bits & 2 ? -way : way;
      const int z = step(a, way * extent), p = step(a, -way), q = step(z, way), d = step(c, side);
      auto is_near = [&](int city) { return ((place[city] - place[p]) * way + n) % n <= extent + 2; };
      const int64_t loss = distance(p, q) + distance(c, a) + distance(z, d) - distance(p, a) - distance(z, q) - distance(c, d);
      if (!accepts(loss) || is_near(c) || is_near(d)) continue;
      const int e = side == way ? c : d, f = side == way ? d : c;
      two_opt(p, a, e, f), two_opt(p, e, q, z);
      if (side == way && a != z) two_opt(c, z, a, d);
    }
  };
  const double began = cpu_milliseconds();
  for (double done = 0; done < 1 && n >= 5; done = (cpu_milliseconds() - began) / length) {
    const double progress = from + done * (to - from);
    const double temperature = scale * (linear ? heat + progress * (cold - heat) : heat * std::pow(cold / heat, progress));
    // A warm tour's length is partly chance. A short descent at the end shows the farm which tours are really better.
    try_changes(done < 0.97 ? temperature : 0);
  }
  // The current tour, and not the best: the next stage goes on from it.
  for (int city : order) printf("%d\n", city + 1);
}
