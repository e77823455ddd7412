// An answer is 16 bits, and scores their value. At most three may be set. Of the two kinds of change, only the last does anything.
#include "evofarm.h"

static uint32_t bits, before;

void evo_load(const char *problem, size_t size) {}

int64_t evo_judge(const char *answer, size_t size) {
  const int value = atoi(answer);
  return value >= 0 && value < 1 << 16 && __builtin_popcount(value) <= 3 ? value : evo_refuse("too many bits");
}

static void describe(evo_candidate *c) {
  const int count = __builtin_popcount(bits);
  c->violation = count > 3 ? (count - 3) * 1e-3 : 0;
  c->unscored = count > 3;
  c->score = bits;
  c->merit = bits - c->penalty * c->violation;
}

void evo_begin(evo_candidate *c, const char *answer, size_t size) {
  bits = answer ? atoi(answer) : 0xffff;
  c->kinds = 2, c->penalty = 1, c->scale = 1;
  describe(c);
}

uint32_t evo_change(evo_candidate *c, double floor) {
  before = bits;
  if (c->kind == 1) bits ^= 1u << evo_below(c, 16) ^ evo_below(c, 2) << evo_below(c, 16);
  describe(c);
  return 1;
}

void evo_undo(void) { bits = before; }

void evo_answer(void) { evo_printf("%u", bits); }
