// The problem and the judge. This file alone is enough for bests, import, pull and outside solvers.
#include "game.h"

board problem;

// REPLACE: the reading of a problem. This reads rows of digits, the top one first.
void evo_load(const char *text, size_t size) {
  while (size > 0 && memchr(" \t\n", text[size - 1], 3)) size--;
  size_t width = 0, height = 1;
  while (width < size && text[width] != '\n') width++;
  while (width > 0 && memchr(" \t", text[width - 1], 2)) width--;
  for (size_t i = 0; i < size; i++) height += text[i] == '\n';
  if (width == 0 || width > LARGEST_SIDE || height > LARGEST_SIDE) {
    evo_refuse("the board is %zu by %zu; each side must be from 1 to %d", width, height, LARGEST_SIDE);
    return;
  }
  problem.width = (int)width;
  problem.height = (int)height;
  const char *row = text;
  for (size_t line = 0; line < height; line++) {
    const char *end = row + strspn(row, "123456789");
    size_t spaces = strspn(end, " \t");
    if (end != row + width || (end[spaces] != '\n' && end != text + size)) {
      evo_refuse("line %zu: a row must be %zu digits from 1 to 9", line + 1, width);
      return;
    }
    for (size_t x = 0; x < width; x++) problem.cells[x][height - 1 - line] = (uint8_t)(row[x] - '0');
    row = end + spaces + 1;
  }
}

static bool read_number(reader *r, int *number) {
  size_t digits = strspn(r->next, "0123456789");
  unsigned long value = strtoul(r->next, NULL, 10);
  *number = value < LARGEST_SIDE ? (int)value : LARGEST_SIDE;
  r->next += digits;
  r->next += strspn(r->next, " \t");
  return digits > 0;
}

bool read_move(reader *r, int *x, int *y) {
  for (; r->next < r->end && strspn(r->next, " \t\n") > 0; r->next++) r->line += *r->next == '\n';
  if (r->next == r->end) return false;
  if (read_number(r, x) && read_number(r, y) && (r->next == r->end || *r->next == '\n')) return true;
  return evo_refuse("line %d is not COLUMN ROW", r->line);
}

static int take(board *b, int x, int y, uint8_t colour) {
  if (x < 0 || x >= b->width || y < 0 || y >= b->height || b->cells[x][y] != colour) return 0;
  b->cells[x][y] = 0;
  return 1 + take(b, x - 1, y, colour) + take(b, x + 1, y, colour) + take(b, x, y - 1, colour) + take(b, x, y + 1, colour);
}

static board settled(const board *b) {
  board after = {0, b->height, {{0}}};
  for (int x = 0; x < b->width; x++) {
    int kept = 0;
    for (int y = 0; y < b->height; y++) {
      if (b->cells[x][y]) after.cells[after.width][kept++] = b->cells[x][y];
    }
    if (kept > 0) after.width++;
  }
  return after;
}

// REPLACE: the judge. It is plain on purpose, and shares no logic with the state: each checks the other.
int64_t evo_judge(const char *answer, size_t size) {
  board b = problem;
  int64_t score = 0;
  reader r = {answer, answer + size, 1};
  for (int x, y; read_move(&r, &x, &y);) {
    int taken = x < b.width && y < b.height && b.cells[x][y] ? take(&b, x, y, b.cells[x][y]) : 0;
    if (taken < 2) return evo_refuse("line %d: there is no group there", r.line);
    score += (taken - 2) * (taken - 2);
    b = settled(&b);
  }
  if (b.width > 0) return score;
  evo_outcome("cleared");
  return score + CLEAR_BONUS;
}
