// A game of counting to 50, in which one export misbehaves. A problem is "EXPORT VICE".
// The judge misbehaves on an answer that is not a number, and a move after the 20th.
#include <fcntl.h>
#include <time.h>
#include <unistd.h>

#include "evofarm.h"

struct evo_state {
  evo_head head;
  int64_t count;
};

static char culprit[16], vice[16];
static volatile int spoilt, calls;
static void *volatile kept;

static int recurse(volatile int depth) { return depth < 0 ? 0 : 1 + recurse(depth + 1); }

static int (*volatile again)(int);
static int recurse_in_registers(int depth) { return again(depth + 1) * depth; }

static int is(const char *name) { return strcmp(vice, name) == 0; }

static void misbehave(const char *where) {
  if (strcmp(culprit, where) != 0) return;
  spoilt = 1;
  fprintf(stderr, "about to %s\x1b[0m\n", vice);
  static char block[1 << 16];
  while (is("spin")) spoilt = 2;
  while (is("print")) fwrite(block, 1, sizeof block, stdout);
  while (is("flood")) evo_output(block, sizeof block);
  while (is("eat")) kept = malloc(1 << 20);
  if (is("recurse")) recurse(0);
  if (is("plunge")) (again = recurse_in_registers)(0);
  if (is("stray")) evo_output((void *)0xfffffff0, 64);
  if (is("exit")) exit(3);
  if (is("trap")) abort();
}

void evo_load(const char *problem, size_t size) {
  sscanf(problem, "%15s %15s", culprit, vice);
  misbehave("load");
}

int64_t evo_judge(const char *answer, size_t size) {
  if (is("leak")) {
    volatile char *fresh = sbrk(10 << 20);
    return ++calls + fresh[5 << 20]++;
  }
  if (is("pry")) {
    int64_t noise = 0;
    getentropy(&noise, sizeof noise);
    evo_warn("%d %d %lld %lld", open("/etc/passwd", O_RDONLY), getenv("PATH") != NULL, time(NULL), noise);
    return 0;
  }
  char *end;
  int64_t score = strtoll(answer, &end, 10);
  if (*end) misbehave("judge");
  return spoilt ? -1 : score;
}

size_t evo_state_size(void) { return sizeof(evo_state); }
void evo_start(evo_state *s) { misbehave("start"); }

void evo_choices(const evo_state *s, evo_list *list) {
  for (int i = 0; i < (is("wide") ? 5000 : 1); i++) evo_offer(list, i, !is("wide") || i == 4999, 0);
}

uint32_t evo_apply(evo_state *s, uint32_t move) {
  if (s->count == 20) misbehave("apply");
  if (is("leak")) kept = malloc(10 << 10);
  if (is("wide") && move != 4999) return evo_refuse("too narrow");
  s->head.score = ++s->count;
  s->head.done = s->count == 50;
  return 0;
}

void evo_read(const char *answer, size_t size) {
  for (int i = atoi(answer); i > 0; i--) evo_move(0);
}

void evo_write(const uint32_t *moves, size_t count) { evo_printf("%zu", spoilt ? 0 : count); }
