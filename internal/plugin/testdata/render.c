// A game with only a judge and a picture. Some answers make the picture fail.
#include "evofarm.h"

static const char *problem;

void evo_load(const char *text, size_t size) { problem = text; }

int64_t evo_judge(const char *answer, size_t size) { return size; }

void evo_render(const char *answer, size_t size) {
  if (!strcmp(answer, "trap")) __builtin_trap();
  if (!strcmp(answer, "refuse")) return (void)evo_refuse("too dark");
  for (volatile int forever = !strcmp(answer, "loop"); forever;) {
  }
  evo_printf("<svg xmlns='http://www.w3.org/2000/svg'>%s in %s</svg>", answer, problem);
}
