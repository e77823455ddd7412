// Version 3 of evofarm's ABI, for C and C++. There is no need to edit this file.
// docs/webassembly.md in evofarm's source has the details.
#ifndef EVOFARM_H
#define EVOFARM_H

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

#define EVO_EXPORT(name) __attribute__((export_name(#name))) name
#define EVO_IMPORT(name) __attribute__((import_module("evofarm"), import_name(#name))) evo_host_##name
#define EVO_FORMAT(at) __attribute__((format(printf, at, at + 1)))

// ---- What you define. Each group after the core is optional. ----

// The core. Text comes with its size, and a zero byte after it.
void EVO_EXPORT(evo_describe)(void);                          // optional: events, weights, plain text
void EVO_EXPORT(evo_load)(const char *problem, size_t size);  // once; keep what you like in globals
int64_t EVO_EXPORT(evo_judge)(const char *answer, size_t size);

// A picture of an answer, which has not been judged. It writes SVG, with evo_printf.
void EVO_EXPORT(evo_render)(const char *answer, size_t size);

// States, for the searches that go move by move. Define `struct evo_state` with an
// evo_head first. evofarm copies it as bytes, so it may point only at what evo_load made.
typedef struct evo_state evo_state;
typedef struct {
  int64_t score;      // what the judge would give the moves so far
  uint32_t done;      // the game has ended
  uint32_t unscored;  // the judge would refuse the moves so far
} evo_head;
typedef struct {
  uint32_t move;
  float weight, bonus;
} evo_choice;
typedef struct {
  uint32_t count, room;
  evo_choice items[];
} evo_list;

size_t EVO_EXPORT(evo_state_size)(void);
void EVO_EXPORT(evo_start)(evo_state *zeroed);
void EVO_EXPORT(evo_choices)(const evo_state *state, evo_list *list);  // calls evo_offer
uint32_t EVO_EXPORT(evo_apply)(evo_state *state, uint32_t move);       // returns a bit for each event
void EVO_EXPORT(evo_read)(const char *answer, size_t size);            // calls evo_move
void EVO_EXPORT(evo_write)(const uint32_t *moves, size_t count);       // calls evo_printf

// Hints. Each is optional.
typedef struct {
  double guide;     // how well the game can end from here; higher is better
  uint64_t niche;   // equal for states that are alike
  uint64_t sketch;  // a hash without the details that seldom matter, or 0
} evo_hints;

void EVO_EXPORT(evo_hint)(const evo_state *state, evo_hints *zeroed);
uint64_t EVO_EXPORT(evo_hash)(const evo_state *state);  // by default, of all bytes after the head
uint32_t EVO_EXPORT(evo_moves_left)(const evo_state *state);
// Names each of the moves that evo_choices offered. Moves that do much the same, in any state, share a name.
void EVO_EXPORT(evo_name_moves)(const evo_state *state, const uint32_t *moves, size_t count, uint64_t *names);

// Frames, which need states.
void EVO_EXPORT(evo_legend)(void);  // calls evo_board and evo_look
void EVO_EXPORT(evo_draw)(const evo_state *state, uint8_t *cells, size_t count);  // row by row from the top

// Neighbours, for anneal. Each candidate has a copy of the module to itself; keep it in globals.
typedef struct {
  int64_t score;      // what the judge would give it
  double merit;       // what the search climbs; higher is better
  double scale;       // a loss of merit that is often worth taking
  uint32_t unscored;  // the judge would refuse it
  uint32_t unused;
  uint64_t dice;  // for evo_random
  // If evo_begin sets kinds, evofarm says which kind of change to make, and learns which of them pay.
  uint32_t kinds, kind;
  // If evo_begin makes the penalty positive, evofarm tunes it. The merit must then include -penalty * violation.
  double violation, penalty;
} evo_candidate;

void EVO_EXPORT(evo_begin)(evo_candidate *candidate, const char *answer_or_null, size_t size);
uint32_t EVO_EXPORT(evo_change)(evo_candidate *candidate, double floor);  // returns its cost in steps
void EVO_EXPORT(evo_undo)(void);                                          // evofarm restores the evo_candidate
void EVO_EXPORT(evo_answer)(void);                                        // calls evo_printf

// Crossover, which needs neighbours. It writes a child, with evo_printf: the answer with some parts of the mate.
// `dice` is only for evo_random. No candidate has begun, so the globals are as evo_load left them.
void EVO_EXPORT(evo_cross)(evo_candidate *dice, const char *answer, size_t size, const char *mate, size_t mate_size);

// ---- What you call. ----

typedef enum { EVO_BLANK, EVO_LETTER, EVO_SQUARE, EVO_DISC, EVO_RING, EVO_LINE, EVO_BOX } evo_figure;

void EVO_IMPORT(refuse)(const char *, size_t);
void EVO_IMPORT(warn)(const char *, size_t);
void EVO_IMPORT(outcome)(const char *, size_t);
void EVO_IMPORT(output)(const void *, size_t);
void EVO_IMPORT(move)(uint32_t);
size_t EVO_IMPORT(file_name)(char *, size_t);
int32_t EVO_IMPORT(asset)(const char *, size_t, char *, size_t);
void EVO_IMPORT(plain_text)(void);
void EVO_IMPORT(event)(const char *, size_t, const char *, size_t, double);
void EVO_IMPORT(move_weight)(const char *, size_t, const char *, size_t, double *);
void EVO_IMPORT(guide_weight)(const char *, size_t, const char *, size_t, double *);
void EVO_IMPORT(board)(uint32_t, uint32_t, uint32_t);
void EVO_IMPORT(look)(const char *, size_t, uint32_t, evo_figure, uint32_t, uint32_t);
void EVO_IMPORT(shape)(evo_figure, double, double, double, double, double, uint32_t, const char *, size_t);
void EVO_IMPORT(focus)(double, double);
void EVO_IMPORT(banner)(const char *, size_t);
void EVO_IMPORT(fact)(const char *, size_t, const char *, size_t);
void EVO_IMPORT(row)(const char *, size_t);
void EVO_IMPORT(control)(const char *, size_t, const char *, size_t, uint32_t);

#define EVO_SIZED(text) text, strlen(text)

// Runs `use` with the formatted `text` and its `size`.
#define EVO_FORMATTED(format, use)                                           \
  char small[256], *text = small;                                            \
  va_list values, again;                                                     \
  va_start(values, format);                                                  \
  va_copy(again, values);                                                    \
  size_t size = (size_t)vsnprintf(small, sizeof small, format, values);      \
  if (size >= sizeof small) {                                                \
    vsnprintf(text = (char *)malloc(size + 1), size + 1, format, again);     \
  }                                                                          \
  va_end(values);                                                            \
  va_end(again);                                                             \
  use;                                                                       \
  if (text != small) free(text)

// Says that the problem, answer or move is invalid. Return at once: `return evo_refuse(...)`.
EVO_FORMAT(1) static inline int evo_refuse(const char *format, ...) {
  EVO_FORMATTED(format, evo_host_refuse(text, size));
  return 0;
}
// Names a part of the problem or answer that the rules say to ignore.
EVO_FORMAT(1) static inline void evo_warn(const char *format, ...) { EVO_FORMATTED(format, evo_host_warn(text, size)); }
// Says in a word or two how the game ended.
static inline void evo_outcome(const char *text) { evo_host_outcome(EVO_SIZED(text)); }

// These add to the answer or picture. What plain printf prints is shown only if the module fails.
EVO_FORMAT(1) static inline void evo_printf(const char *format, ...) { EVO_FORMATTED(format, evo_host_output(text, size)); }
static inline void evo_output(const void *bytes, size_t size) { evo_host_output(bytes, size); }

static inline void evo_move(uint32_t move) { evo_host_move(move); }

// A random walk picks a move by its weight. The bonus is added for a move that gains something at once.
static inline void evo_offer(evo_list *list, uint32_t move, float weight, float bonus) {
  evo_choice choice = {move, weight, bonus};
  if (list->count < list->room) list->items[list->count] = choice;
  list->count++;  // If they do not all fit, evofarm asks again with more room.
}

// Returns an asset of game.yaml, from malloc and with a zero byte after it, or NULL. `size` may be NULL.
static inline char *evo_asset(const char *name, size_t *size) {
  int32_t length = evo_host_asset(EVO_SIZED(name), NULL, 0);
  if (length < 0) return NULL;
  char *data = (char *)calloc((size_t)length + 1, 1);
  evo_host_asset(EVO_SIZED(name), data, (size_t)length);
  if (size) *size = (size_t)length;
  return data;
}
// Returns the name of the problem's file, from malloc.
static inline char *evo_file_name(void) {
  size_t size = evo_host_file_name(NULL, 0);
  char *name = (char *)calloc(size + 1, 1);
  evo_host_file_name(name, size);
  return name;
}

// For evo_describe. A weight is a global whose value is the default; evofarm writes the config's there.
static inline void evo_plain_text(void) { evo_host_plain_text(); }  // no BOM, UTF-16 or CR reaches you
static inline void evo_event(const char *name, double copies, const char *help) {
  evo_host_event(EVO_SIZED(name), EVO_SIZED(help), copies);
}
static inline void evo_move_weight(const char *name, double *weight, const char *help) {
  evo_host_move_weight(EVO_SIZED(name), EVO_SIZED(help), weight);
}
static inline void evo_guide_weight(const char *name, double *weight, const char *help) {
  evo_host_guide_weight(EVO_SIZED(name), EVO_SIZED(help), weight);
}

// For evo_legend. Looks are numbered from 0, and colours are 0xRRGGBB.
static inline void evo_board(uint32_t width, uint32_t height, int hexagonal) { evo_host_board(width, height, hexagonal != 0); }
static inline void evo_look(const char *name, uint32_t glyph, evo_figure figure, uint32_t ink, uint32_t ground) {
  evo_host_look(EVO_SIZED(name), glyph, figure, ink, ground);
}

// For evo_draw. Places and sizes are in cells, with the middle of the top left one at 0, 0.
static inline void evo_shape(evo_figure figure, double x, double y, double size, uint32_t ink, const char *text) {
  evo_host_shape(figure, x, y, 0, 0, size, ink, EVO_SIZED(text));
}
static inline void evo_line(double x, double y, double to_x, double to_y, double thickness, uint32_t ink) {
  evo_host_shape(EVO_LINE, x, y, to_x, to_y, thickness, ink, "", 0);
}
static inline void evo_focus(double x, double y) { evo_host_focus(x, y); }
static inline void evo_banner(const char *text) { evo_host_banner(EVO_SIZED(text)); }
EVO_FORMAT(2) static inline void evo_fact(const char *label, const char *format, ...) {
  EVO_FORMATTED(format, evo_host_fact(EVO_SIZED(label), text, size));
}
// Adds a row, with tabs between its columns, to a table beside the board.
EVO_FORMAT(1) static inline void evo_row(const char *format, ...) { EVO_FORMATTED(format, evo_host_row(text, size)); }
// Lets a player make a move. Keys have spaces between them, as in "left a".
static inline void evo_control(const char *keys, const char *help, uint32_t move) {
  evo_host_control(EVO_SIZED(keys), EVO_SIZED(help), move);
}
// The letters and digits that the player does not keep for itself.
#define EVO_KEYS "abcdefhijklnorstuvxyzABCDEFGIMNOPQRSTUVWXYZ0123456789"

// A candidate takes all of its chances from these. This is SplitMix64, by Steele, Lea and Flood.
static inline uint64_t evo_random(evo_candidate *candidate) {
  uint64_t z = candidate->dice += 0x9e3779b97f4a7c15;
  z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
  z = (z ^ z >> 27) * 0x94d049bb133111eb;
  return z ^ z >> 31;
}
static inline uint32_t evo_below(evo_candidate *candidate, uint32_t n) {
  return (uint32_t)((evo_random(candidate) >> 32) * n >> 32);
}

// ---- What every module exports. They are weak, so that many files may include this one. ----

__attribute__((weak)) void EVO_EXPORT(evo_abi_1)(void) {}
__attribute__((weak)) void EVO_EXPORT(evo_abi_2)(void) {}
__attribute__((weak)) void EVO_EXPORT(evo_abi_3)(void) {}
__attribute__((weak)) void *EVO_EXPORT(evo_alloc)(size_t size) { return malloc(size); }

#ifdef __cplusplus
}
#endif
#endif
