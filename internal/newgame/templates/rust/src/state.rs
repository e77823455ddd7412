//! Fast states, for the searches that go move by move, and their frames, for replay and play.
//!
//! REPLACE: this file, once your judge works. Until then, leave it out, as README.md says.

use crate::evofarm::{self, Figure, Frames, Head, Hinted, Hints, List, Named, Result, States, Weight};
use crate::{read_moves, Board, Cell, CLEAR_BONUS, LARGEST_SIDE};

const LARGEST_GRID: usize = (LARGEST_SIDE + 2) * (LARGEST_SIDE + 1);

/// One byte for each cell, column after column, within an empty border that saves
/// checking for edges. A move is an index into it.
type Grid = [u8; LARGEST_GRID];

#[derive(Clone, Copy, Hash)]
pub struct State {
    grid: Grid,
    /// The cells left of each colour.
    counts: [u16; 10],
}

/// Bit i stands for the event that is declared i-th.
const LARGE_GROUP: u32 = 1 << 0;
static MAIN_COLOUR: Weight = Weight::new();
static PROMISE: Weight = Weight::new();
static LEFT: Weight = Weight::new();

/// These become config keys, such as games.mygame.moves.main_colour.
pub fn describe() {
    evofarm::event("large_group", 2.0, "a group of ten or more vanished");
    evofarm::move_weight("main_colour", &MAIN_COLOUR, 0.01, "taking the commonest colour, where any other has 1");
    evofarm::guide_weight("promise", &PROMISE, 0.5, "what each colour would score as one group");
    evofarm::guide_weight("left", &LEFT, 15.0, "the cost of each cell that is left at the end");
}

impl Board {
    fn stride(&self) -> usize {
        self.columns[0].len() + 1
    }

    fn index(&self, (x, y): Cell) -> usize {
        (x + 1) * self.stride() + y
    }

    fn cell(&self, at: usize) -> Cell {
        (at / self.stride() - 1, at % self.stride())
    }

    /// Calls `visit` with the first cell of each group, until that returns false.
    fn each_group(&self, grid: &Grid, mut visit: impl FnMut(usize) -> bool) {
        let (mut unseen, stride) = (*grid, self.stride());
        for foot in (stride..).step_by(stride).take_while(|&foot| grid[foot] != 0) {
            for at in (foot..).take_while(|&at| grid[at] != 0) {
                let colour = unseen[at];
                if colour != 0 && (unseen[at + 1] == colour || unseen[at + stride] == colour) {
                    if !visit(at) {
                        return;
                    }
                    erase(&mut unseen, at, stride);
                }
            }
        }
    }

    fn is_stuck(&self, grid: &Grid) -> bool {
        let mut stuck = true;
        self.each_group(grid, |_| {
            stuck = false;
            false
        });
        stuck
    }

    /// Lets cells fall, and closes empty columns.
    fn settle(&self, grid: &mut Grid) {
        let stride = self.stride();
        let mut target = stride;
        for x in 1..=self.columns.len() {
            let mut to = target;
            for from in x * stride..(x + 1) * stride {
                let colour = std::mem::take(&mut grid[from]);
                if colour != 0 {
                    grid[to] = colour;
                    to += 1;
                }
            }
            if to > target {
                target += stride;
            }
        }
    }
}

/// Empties a group's cells, and returns their number.
fn erase(grid: &mut Grid, at: usize, stride: usize) -> u16 {
    let (colour, mut size) = (std::mem::take(&mut grid[at]), 1);
    for next in [at - 1, at + 1, at - stride, at + stride] {
        if colour != 0 && grid[next] == colour {
            size += erase(grid, next, stride);
        }
    }
    size
}

impl States for Board {
    type State = State;

    fn start(&self, head: &mut Head) -> State {
        let mut state = State { grid: [0; LARGEST_GRID], counts: [0; 10] };
        for (x, column) in self.columns.iter().enumerate() {
            for (y, &colour) in column.iter().enumerate() {
                state.grid[self.index((x, y))] = colour;
                state.counts[usize::from(colour)] += 1;
            }
        }
        head.done = self.is_stuck(&state.grid);
        state
    }

    /// Offers each group once. Sparing the commonest colour lets it gather.
    fn choices(&self, state: &State, list: &mut List) {
        self.each_group(&state.grid, |at| {
            let weight = if state.grid[at] == self.main_colour { MAIN_COLOUR.get() } else { 1.0 };
            list.offer(at as u32, weight as f32, 0.0);
            true
        });
    }

    fn apply(&self, state: &mut State, head: &mut Head, code: u32) -> Result<u32> {
        let at = code as usize;
        let (colour, size) = (state.grid[at], erase(&mut state.grid, at, self.stride()));
        if size < 2 {
            let (x, y) = self.cell(at);
            return Err(format!("there is no group at {x} {y}"));
        }
        state.counts[usize::from(colour)] -= size;
        head.score += i64::from(size - 2).pow(2);
        self.settle(&mut state.grid);
        if state.grid[self.index((0, 0))] == 0 {
            head.score += CLEAR_BONUS;
        }
        head.done = self.is_stuck(&state.grid);
        Ok(if size >= 10 { LARGE_GROUP } else { 0 })
    }

    fn read(&self, answer: &[u8], moves: &mut Vec<u32>) -> Result<()> {
        for (line, cell) in read_moves(answer) {
            let (x, y) = cell?;
            if x >= self.columns.len() || y >= self.columns[0].len() {
                return Err(format!("line {line}: that is off the board"));
            }
            moves.push(self.index((x, y)) as u32);
        }
        Ok(())
    }

    fn write(&self, moves: &[u32]) -> Vec<u8> {
        moves.iter().map(|&at| self.cell(at as usize)).flat_map(|(x, y)| format!("{x} {y}\n").into_bytes()).collect()
    }
}

/// Hints are optional, and help a lot. The niche is the number of cells left.
impl Hinted for Board {
    fn hint(&self, state: &State, head: &Head) -> Hints {
        let promise: u32 = state.counts.iter().map(|&count| u32::from(count.saturating_sub(2)).pow(2)).sum();
        let left: u16 = state.counts.iter().sum();
        // A game that nearly cleared the board is worth learning from.
        let outlook = if head.done { -LEFT.get() * f64::from(left) } else { PROMISE.get() * f64::from(promise) };
        Hints { guide: head.score as f64 + outlook, niche: left.into(), sketch: 0 }
    }
}

/// Names are optional. They let a search learn which moves are good: here, by cell, colour and size of group.
impl Named for Board {
    fn name_moves(&self, state: &State, moves: &[u32], names: &mut [u64]) {
        let mut unseen = state.grid;
        for (name, &at) in names.iter_mut().zip(moves) {
            let (colour, size) = (state.grid[at as usize], erase(&mut unseen, at as usize, self.stride()));
            *name = u64::from(at) << 32 | u64::from(colour) << 16 | u64::from(size);
        }
    }
}

/// Frames are optional too. Look i is colour i.
impl Frames for Board {
    fn legend(&self) {
        let inks = [0xe0483e, 0x3f8cff, 0x4cc26a, 0xffc93c, 0xb66cf0, 0x3fd0d4, 0xf2913d, 0xf08cc0, 0xc8ccd4];
        evofarm::board(self.columns.len(), self.columns[0].len(), false);
        evofarm::look("empty", ' ', Figure::Blank, 0x15171c, 0x15171c);
        for (glyph, ink) in ('1'..='9').zip(inks) {
            evofarm::look("block", glyph, Figure::Blank, ink, ink);
        }
    }

    fn draw(&self, state: &State, head: &Head, cells: &mut [u8]) {
        let (width, top) = (self.columns.len(), self.columns[0].len() - 1);
        for (i, look) in cells.iter_mut().enumerate() {
            *look = state.grid[self.index((i % width, top - i / width))];
        }
        let mut keys = evofarm::KEYS.chars().map(String::from);
        self.each_group(&state.grid, |at| {
            if let (Some(key), (x, y)) = (keys.next(), self.cell(at)) {
                evofarm::shape(Figure::Letter, (x as f64, (top - y) as f64), 0.7, 0x101010, &key);
                evofarm::control(&key, "take", at as u32);
            }
            true
        });
        let left: u16 = state.counts.iter().sum();
        evofarm::fact("left", left);
        if head.done {
            evofarm::banner(if left > 0 { "no group is left" } else { "cleared" });
        }
    }
}
