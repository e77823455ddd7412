// Fast states, for the searches that go move by move, and their frames, for replay and play.
//
// REPLACE: this file, once your judge works. Until then, move it out of this folder.
#include "game.h"

// The grid has one byte for each cell, column after column, within an empty border
// that saves checking for edges. A move is an index into it.
struct evo_state {
  evo_head head;
  uint16_t counts[COLOURS + 1];  // the cells left of each colour
  uint8_t grid[];
};

enum { LARGEST_GRID = (LARGEST_SIDE + 2) * (LARGEST_SIDE + 1) };

#define STRIDE (problem.height + 1)

static int index_of(int x, int y) { return (x + 1) * STRIDE + y; }
static int column_of(int at) { return at / STRIDE - 1; }
static int row_of(int at) { return at % STRIDE; }
static size_t grid_size(void) { return (size_t)index_of(problem.width + 1, 0); }

enum { LARGE_GROUP = 1 << 0 };  // Bit i stands for the event that is declared i-th.
static double main_colour_weight = 0.01, promise_weight = 0.5, left_weight = 15;
static int main_colour;

// These become config keys, such as games.mygame.moves.main_colour.
void evo_describe(void) {
  evo_plain_text();
  evo_event("large_group", 2, "a group of ten or more vanished");
  evo_move_weight("main_colour", &main_colour_weight, "taking the commonest colour, where any other has 1");
  evo_guide_weight("promise", &promise_weight, "what each colour would score as one group");
  evo_guide_weight("left", &left_weight, "the cost of each cell that is left at the end");
}

static bool has_group(const uint8_t *grid) {
  const int stride = STRIDE;
  for (int foot = stride; grid[foot]; foot += stride) {
    for (int at = foot; grid[at]; at++) {
      if (grid[at + 1] == grid[at] || grid[at + stride] == grid[at]) return true;
    }
  }
  return false;
}

// Empties a group's cells, and returns their number.
static int erase(uint8_t *grid, int at) {
  const int stride = STRIDE, colour = grid[at];
  int group[LARGEST_GRID], size = 0;
  grid[group[size++] = at] = 0;
  for (int i = 0; i < size; i++) {
    const int around[] = {group[i] - 1, group[i] + 1, group[i] - stride, group[i] + stride};
    for (int j = 0; j < 4; j++) {
      if (grid[around[j]] == colour) grid[group[size++] = around[j]] = 0;
    }
  }
  return size;
}

// Lets cells fall, and closes empty columns.
static void settle(uint8_t *grid) {
  const int stride = STRIDE, last = problem.width * stride;
  for (int foot = stride, target = stride; foot <= last; foot += stride) {
    int to = target;
    for (int from = foot; from < foot + stride; from++) {
      const uint8_t colour = grid[from];
      if (colour) {
        grid[from] = 0;
        grid[to++] = colour;
      }
    }
    if (to > target) target += stride;
  }
}

size_t evo_state_size(void) { return sizeof(evo_state) + grid_size(); }

void evo_start(evo_state *s) {
  for (int x = 0; x < problem.width; x++) {
    for (int y = 0; y < problem.height; y++) s->counts[s->grid[index_of(x, y)] = problem.cells[x][y]]++;
  }
  for (int colour = 1; colour <= COLOURS; colour++) {
    if (s->counts[colour] > s->counts[main_colour]) main_colour = colour;
  }
  s->head.done = !has_group(s->grid);
}

// Offers each group once. Sparing the commonest colour lets it gather.
void evo_choices(const evo_state *s, evo_list *list) {
  const int stride = STRIDE;
  uint8_t unseen[LARGEST_GRID];
  memcpy(unseen, s->grid, grid_size());
  for (int foot = stride; s->grid[foot]; foot += stride) {
    for (int at = foot; s->grid[at]; at++) {
      const int colour = unseen[at];
      if (colour && (unseen[at + 1] == colour || unseen[at + stride] == colour)) {
        erase(unseen, at);
        evo_offer(list, (uint32_t)at, colour == main_colour ? (float)main_colour_weight : 1, 0);
      }
    }
  }
}

// Refusing an illegal move lets evofarm keep the legal part of an answer when the rules change.
uint32_t evo_apply(evo_state *s, uint32_t move) {
  const int colour = s->grid[move], size = colour ? erase(s->grid, (int)move) : 0;
  if (size < 2) return (uint32_t)evo_refuse("there is no group at %d %d", column_of((int)move), row_of((int)move));
  s->counts[colour] -= size;
  s->head.score += (size - 2) * (size - 2);
  settle(s->grid);
  if (!s->grid[index_of(0, 0)]) s->head.score += CLEAR_BONUS;
  s->head.done = !has_group(s->grid);
  return size >= 10 ? LARGE_GROUP : 0;
}

void evo_read(const char *answer, size_t size) {
  reader r = {answer, answer + size, 1};
  for (int x, y; read_move(&r, &x, &y);) {
    if (x >= problem.width || y >= problem.height) {
      evo_refuse("line %d: that is off the board", r.line);
      return;
    }
    evo_move((uint32_t)index_of(x, y));
  }
}

void evo_write(const uint32_t *moves, size_t count) {
  for (size_t i = 0; i < count; i++) evo_printf("%d %d\n", column_of((int)moves[i]), row_of((int)moves[i]));
}

// Hints are optional, and help a lot. The niche is the number of cells left.
void evo_hint(const evo_state *s, evo_hints *hints) {
  int promise = 0;
  for (int colour = 1; colour <= COLOURS; colour++) {
    const int count = s->counts[colour];
    hints->niche += (uint64_t)count;
    if (count > 2) promise += (count - 2) * (count - 2);
  }
  // A game that nearly cleared the board is worth learning from.
  hints->guide = (double)s->head.score + (s->head.done ? -left_weight * (double)hints->niche : promise_weight * promise);
}

// Names are optional. They let a search learn which moves are good: here, by cell, colour and size of group.
void evo_name_moves(const evo_state *s, const uint32_t *moves, size_t count, uint64_t *names) {
  uint8_t unseen[LARGEST_GRID];
  memcpy(unseen, s->grid, grid_size());
  for (size_t i = 0; i < count; i++) {
    const uint64_t at = moves[i], colour = s->grid[at], size = (uint64_t)erase(unseen, (int)at);
    names[i] = at << 32 | colour << 16 | size;
  }
}

// Frames are optional too. Look i is colour i.
void evo_legend(void) {
  static const uint32_t inks[] = {0xe0483e, 0x3f8cff, 0x4cc26a, 0xffc93c, 0xb66cf0, 0x3fd0d4, 0xf2913d, 0xf08cc0, 0xc8ccd4};
  evo_board((uint32_t)problem.width, (uint32_t)problem.height, false);
  evo_look("empty", ' ', EVO_BLANK, 0x15171c, 0x15171c);
  for (uint32_t i = 0; i < COLOURS; i++) evo_look("block", '1' + i, EVO_BLANK, inks[i], inks[i]);
}

void evo_draw(const evo_state *s, uint8_t *cells, size_t count) {
  uint8_t unseen[LARGEST_GRID];
  memcpy(unseen, s->grid, grid_size());
  const char *keys = EVO_KEYS;
  int left = 0;
  for (int x = 0; x < problem.width; x++) {
    for (int y = 0; y < problem.height; y++) {
      const int at = index_of(x, y), from_top = problem.height - 1 - y;
      cells[from_top * problem.width + x] = s->grid[at];
      left += s->grid[at] != 0;
      if (unseen[at] && erase(unseen, at) >= 2 && *keys) {
        const char key[] = {*keys++, 0};
        evo_shape(EVO_LETTER, x, from_top, 0.7, 0x101010, key);
        evo_control(key, "take", (uint32_t)at);
      }
    }
  }
  evo_fact("left", "%d", left);
  if (s->head.done) evo_banner(left ? "no group is left" : "cleared");
}
