// REPLACE: the types in this file. They are for SameGame.
//
// A move removes a group of two or more touching cells of one colour, and scores
// (n-2)². Cells fall, and empty columns close to the left. Clearing the board adds 1000.
#pragma once

#include <stdbool.h>

#include "evofarm.h"

enum { LARGEST_SIDE = 32, COLOURS = 9, CLEAR_BONUS = 1000 };

// Cells are by column and row, from the bottom left. They hold a colour from 1, or 0.
typedef struct {
  int width, height;
  uint8_t cells[LARGEST_SIDE][LARGEST_SIDE];
} board;

// The problem. A module has one at a time.
extern board problem;

// Reads the next line that is not blank. It is false at the end, or once it has refused the line.
typedef struct {
  const char *next, *end;
  int line;
} reader;
bool read_move(reader *r, int *x, int *y);
