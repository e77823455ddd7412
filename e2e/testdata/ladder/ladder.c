// A game that uses every export and import of version 1 of the ABI. It includes
// nothing, so the module holds no code but this, and the records' layouts are its own.
//
// A problem is a row of digits, the rungs. A move climbs 2 or 3 rungs, and scores the
// digit that it lands on, times the digit in the asset "factor". An answer is the moves.
#define EXPORT(name) __attribute__((export_name(#name))) name
#define IMPORT(name) __attribute__((import_module("evofarm"), import_name(#name))) name
#define TEXT(literal) literal, sizeof literal - 1

typedef long long i64;
typedef const char *text;

void IMPORT(refuse)(text, int);
void IMPORT(warn)(text, int);
void IMPORT(outcome)(text, int);
void IMPORT(output)(text, int);
void IMPORT(move)(int);
void IMPORT(plain_text)(void);
void IMPORT(event)(text, int, text, int, double);
void IMPORT(move_weight)(text, int, text, int, double *);
void IMPORT(guide_weight)(text, int, text, int, double *);
int IMPORT(file_name)(char *, int);
int IMPORT(asset)(text, int, char *, int);
void IMPORT(board)(int, int, int);
void IMPORT(look)(text, int, int, int, int, int);
void IMPORT(focus)(double, double);
void IMPORT(shape)(int, double, double, double, double, double, int, text, int);
void IMPORT(banner)(text, int);
void IMPORT(fact)(text, int, text, int);
void IMPORT(row)(text, int);
void IMPORT(control)(text, int, text, int, int);

typedef struct { i64 score; int done, unscored, at; } state;
typedef struct { int move; float weight, bonus; } choice;
typedef struct { int count, room; choice items[]; } list;
typedef struct { double guide; i64 niche, sketch; } hints;
typedef struct { i64 score; double merit, scale; int unscored; unsigned long long dice; } candidate;

enum { MOST_RUNGS = 64, PAGE = 65536 };

static text rungs;
static int height, factor, changed;
static char plan[MOST_RUNGS];
static double leap_weight = 1, height_weight = 2;

void EXPORT(evo_abi_1)(void) {}
void EXPORT(_initialize)(void) {}
void *EXPORT(evo_alloc)(int size) { return (void *)(__builtin_wasm_memory_grow(0, size / PAGE + 1) * PAGE); }

void EXPORT(evo_describe)(void) {
  plain_text();
  event(TEXT("nine"), TEXT("landing on a nine"), 2);
  move_weight(TEXT("leap"), TEXT("climbing 3 rungs"), &leap_weight);
  guide_weight(TEXT("height"), TEXT("each rung that is left"), &height_weight);
}

void EXPORT(evo_load)(text problem, int size) {
  char buffer[16];
  if (asset(TEXT("factor"), buffer, sizeof buffer) < 1) return refuse(TEXT("there is no factor"));
  factor = buffer[0] - '0';
  if (file_name(buffer, sizeof buffer) > sizeof buffer) warn(TEXT("the file's name is long"));
  for (rungs = problem; height < size && rungs[height] >= '0';) height++;
  if (height < 3 || height > MOST_RUNGS) refuse(TEXT("a ladder has 3 to 64 rungs"));
}

static int allows(const state *s, int climb) { return (climb == 2 || climb == 3) && s->at + climb < height; }

int EXPORT(evo_state_size)(void) { return sizeof(state); }
void EXPORT(evo_start)(state *s) {}
i64 EXPORT(evo_hash)(const state *s) { return s->at; }
int EXPORT(evo_moves_left)(const state *s) { return (height - 1 - s->at) / 2; }
void EXPORT(evo_hint)(const state *s, hints *h) { *h = (hints){s->score + height_weight * (height - s->at), s->at, s->at}; }

void EXPORT(evo_choices)(const state *s, list *l) {
  for (int climb = 2; allows(s, climb); climb++, l->count++) {
    if (l->count < l->room) l->items[l->count] = (choice){climb, climb == 3 ? leap_weight : 1, 0};
  }
}

int EXPORT(evo_apply)(state *s, int climb) {
  if (!allows(s, climb)) return refuse(TEXT("there is no such rung")), 0;
  s->score += factor * (rungs[s->at += climb] - '0');
  s->done = !allows(s, 2);
  return rungs[s->at] == '9';
}

i64 EXPORT(evo_judge)(text answer, int size) {
  state s = {0};
  for (int i = 0; i < size; i++) evo_apply(&s, answer[i] - '0');
  if (s.done) outcome(TEXT("at the top"));
  return s.score;
}

void EXPORT(evo_read)(text answer, int size) {
  for (int i = 0; i < size; i++) move(answer[i] - '0');
}

void EXPORT(evo_write)(const int *moves, int count) {
  for (int i = 0; i < count; i++) output(moves[i] == 2 ? "2" : "3", 1);
}

// Follows the plan for as long as it is legal, and returns the number of moves.
static int follow(candidate *c) {
  state s = {0};
  int moves = 0;
  while (allows(&s, plan[moves] - '0')) evo_apply(&s, plan[moves++] - '0');
  c->merit = c->score = s.score;
  c->scale = factor;
  return moves;
}

void EXPORT(evo_begin)(candidate *c, text answer, int size) {
  for (int i = 0; i < MOST_RUNGS; i++) plan[i] = i < size ? answer[i] : '2';
  follow(c);
}

void EXPORT(evo_undo)(void) { plan[changed] ^= '2' ^ '3'; }

int EXPORT(evo_change)(candidate *c, double floor) {
  c->dice = c->dice * 6364136223846793005 + 1;
  changed = (c->dice >> 33) % (height / 2);
  evo_undo();
  return 1 + follow(c);
}

void EXPORT(evo_answer)(void) { output(plan, follow(&(candidate){0})); }

void EXPORT(evo_legend)(void) {
  board(height, 1, 0);
  look(TEXT("rung"), '|', 2, 0xc8a060, 0x101010);
}

void EXPORT(evo_draw)(const state *s, char *cells, int count) {
  for (int i = 0; i < count; i++) cells[i] = 0;
  shape(3, s->at, 0, 0, 0, 0.8, 0xffffff, TEXT(""));
  focus(s->at, 0);
  fact(TEXT("rung"), rungs + s->at, 1);
  row(TEXT("ladder"));
  if (allows(s, 2)) control(TEXT("2"), TEXT("step"), 2);
  if (allows(s, 3)) control(TEXT("3"), TEXT("leap"), 3);
  if (s->done) banner(TEXT("at the top"));
}
