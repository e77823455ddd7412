//! SameGame, as a sample.
//!
//! A move removes a group of two or more touching cells of one colour, and scores
//! (n-2)². Cells fall, and empty columns close to the left. Clearing the board adds 1000.

#[macro_use]
mod evofarm;
mod state;

use evofarm::{Game, Result};

// With no parts, as `export!(Board)`, this file alone is enough for bests, import, pull and outside solvers.
export!(Board: states, hints, names, frames);

const LARGEST_SIDE: usize = 32;
const CLEAR_BONUS: i64 = 1000;

/// A problem. Its columns run from the bottom up, and hold colours from 1 to 9.
pub struct Board {
    columns: Vec<Vec<u8>>,
    main_colour: u8,
}

/// A column and a row, counted from 0 at the bottom left.
type Cell = (usize, usize);

impl Game for Board {
    fn describe() {
        evofarm::plain_text();
        state::describe();
    }

    /// REPLACE: the reading of a problem. This reads rows of digits, the top one first.
    fn load(problem: &[u8]) -> Result<Self> {
        let text = String::from_utf8_lossy(problem);
        let rows: Vec<&str> = text.trim_end().split('\n').map(str::trim_end).collect();
        let (width, height) = (rows[0].len(), rows.len());
        if width == 0 || width.max(height) > LARGEST_SIDE {
            return Err(format!("the board is {width} by {height}; each side must be from 1 to {LARGEST_SIDE}"));
        }
        if let Some(i) = rows.iter().position(|row| row.len() != width || row.contains(|c| !matches!(c, '1'..='9'))) {
            return Err(format!("line {}: a row must be {width} digits from 1 to 9", i + 1));
        }
        let columns: Vec<Vec<u8>> = (0..width).map(|x| rows.iter().rev().map(|row| row.as_bytes()[x] - b'0').collect()).collect();
        let count = |colour: &u8| columns.iter().flatten().filter(|&cell| cell == colour).count();
        let main_colour = (1..=9).rev().max_by_key(count).unwrap();
        Ok(Board { columns, main_colour })
    }

    /// REPLACE: the judge. It is plain on purpose, and shares no logic with the state: each checks the other.
    fn judge(&self, answer: &[u8]) -> Result<i64> {
        let (mut columns, mut score) = (self.columns.clone(), 0);
        for (line, cell) in read_moves(answer) {
            let taken = take(&mut columns, cell?, None);
            if taken < 2 {
                return Err(format!("line {line}: there is no group there"));
            }
            score += (taken - 2) * (taken - 2);
            columns.iter_mut().for_each(|column| column.retain(|&colour| colour != 0));
            columns.retain(|column| !column.is_empty());
        }
        if columns.is_empty() {
            evofarm::outcome("cleared");
            score += CLEAR_BONUS;
        }
        Ok(score)
    }
}

/// Empties the group at a cell, if it has the wanted colour, and returns its size.
fn take(columns: &mut [Vec<u8>], (x, y): Cell, wanted: Option<u8>) -> i64 {
    match columns.get_mut(x).and_then(|column| column.get_mut(y)) {
        Some(cell) if wanted.unwrap_or(*cell) == *cell => {
            let colour = Some(std::mem::take(cell));
            let around = [(x.wrapping_sub(1), y), (x + 1, y), (x, y.wrapping_sub(1)), (x, y + 1)];
            1 + around.into_iter().map(|next| take(columns, next, colour)).sum::<i64>()
        }
        _ => 0,
    }
}

/// Reads each line that is not blank, with its number.
fn read_moves(answer: &[u8]) -> Vec<(usize, Result<Cell>)> {
    let number = |field: &str| field.parse().ok().filter(|_| !field.starts_with('+'));
    let read = |line: usize, text: &str| match text.split_whitespace().map(number).collect::<Vec<_>>()[..] {
        [] => None,
        [Some(x), Some(y)] => Some((line, Ok((x, y)))),
        _ => Some((line, Err(format!("line {line} is not COLUMN ROW")))),
    };
    String::from_utf8_lossy(answer).lines().zip(1..).filter_map(|(text, line)| read(line, text)).collect()
}
