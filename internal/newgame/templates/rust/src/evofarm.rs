//! Version 3 of evofarm's ABI, for Rust. There is no need to edit this file.
//! docs/webassembly.md in evofarm's source has the details.
//!
//! Implement `Game`, and any of the other traits, and name those in `export!`.
#![allow(dead_code, unused_macros)]

use std::fmt::Display;
use std::hash::{Hash, Hasher};
use std::sync::atomic::{AtomicPtr, AtomicU64, Ordering::Relaxed};

/// An error says why a problem, an answer or a move is invalid.
pub type Result<T> = std::result::Result<T, String>;

/// The core. A value of this type is one problem.
pub trait Game: Sized + 'static {
    /// May call `plain_text`, `event`, `move_weight` and `guide_weight`.
    fn describe() {}
    fn load(problem: &[u8]) -> Result<Self>;
    fn judge(&self, answer: &[u8]) -> Result<i64>;
}

/// `pictures` bring `evofarm render`, and the dashboard's pictures of answers.
pub trait Renderer: Game {
    /// Returns SVG. The answer has not been judged.
    fn render(&self, answer: &[u8]) -> Result<String>;
}

/// `states` bring the searches that go move by move.
pub trait States: Game {
    /// All that decides the future. The score so far belongs in the `Head`.
    type State: Copy + Hash;
    fn start(&self, head: &mut Head) -> Self::State;
    fn choices(&self, state: &Self::State, list: &mut List);
    /// Returns a bit for each event. Refusing an illegal move lets evofarm keep the moves before it.
    fn apply(&self, state: &mut Self::State, head: &mut Head, code: u32) -> Result<u32>;
    fn read(&self, answer: &[u8], moves: &mut Vec<u32>) -> Result<()>;
    fn write(&self, moves: &[u32]) -> Vec<u8>;
}

/// `hints` tell a search which states are promising.
pub trait Hinted: States {
    fn hint(&self, state: &Self::State, head: &Head) -> Hints;
}

/// `names` let a search learn which moves are good.
pub trait Named: States {
    /// Names each of the moves that `choices` offered. Moves that do much the same, in any state, share a name.
    fn name_moves(&self, state: &Self::State, moves: &[u32], names: &mut [u64]);
}

/// `paced` is for a game of known length, so that a beam can spend its whole budget on one.
pub trait Paced: States {
    fn moves_left(&self, state: &Self::State) -> u32;
}

/// `frames` bring replay, play and the dashboard's viewer.
pub trait Frames: States {
    /// Calls `board` and `look`.
    fn legend(&self);
    /// Gives each cell a look, row by row from the top, and may call `shape`, `fact`, `control` and so on.
    fn draw(&self, state: &Self::State, head: &Head, cells: &mut [u8]);
}

/// `neighbours` bring anneal, which changes whole answers.
pub trait Neighbours: Game {
    type Candidate;
    fn begin(&self, standing: &mut Standing, answer: Option<&[u8]>) -> Result<Self::Candidate>;
    /// Makes one random change, and returns its cost in steps. One that would leave the merit below `floor` need not be made.
    fn change(&self, candidate: &mut Self::Candidate, standing: &mut Standing, floor: f64) -> u32;
    /// Takes back the latest change. evofarm restores the `Standing`.
    fn undo(&self, candidate: &mut Self::Candidate);
    fn answer(&self, candidate: &Self::Candidate) -> Vec<u8>;
}

/// `crossover` lets anneal pass good parts from one candidate to another.
pub trait Crossover: Neighbours {
    /// Returns `answer` with some parts of `mate`. `dice` is only for `random` and `below`.
    fn cross(&self, dice: &mut Standing, answer: &[u8], mate: &[u8]) -> Result<Vec<u8>>;
}

#[repr(C)]
pub struct Head {
    /// What the judge would give the moves so far.
    pub score: i64,
    /// The game has ended.
    pub done: bool,
    _zeros: [u8; 3],
    /// The judge would refuse the moves so far.
    pub unscored: bool,
    _more_zeros: [u8; 3],
}

#[repr(C)]
#[derive(Default)]
pub struct Hints {
    /// How well the game can end from here. Higher is better.
    pub guide: f64,
    /// Equal for states that are alike.
    pub niche: u64,
    /// A hash without the details that seldom matter, or 0.
    pub sketch: u64,
}

#[repr(C)]
pub struct Standing {
    /// What the judge would give the candidate.
    pub score: i64,
    /// What the search climbs. Higher is better.
    pub merit: f64,
    /// A loss of merit that is often worth taking.
    pub scale: f64,
    /// The judge would refuse the candidate.
    pub unscored: bool,
    _zeros: [u8; 7],
    dice: u64,
    /// If `begin` sets `kinds`, evofarm says which `kind` of change to make, and learns which of them pay.
    pub kinds: u32,
    pub kind: u32,
    /// How far the candidate is from valid.
    pub violation: f64,
    /// If `begin` makes the penalty positive, evofarm tunes it. The merit must then include `-penalty * violation`.
    pub penalty: f64,
}

impl Standing {
    /// A candidate takes all of its chances from here. This is SplitMix64, by Steele, Lea and Flood.
    pub fn random(&mut self) -> u64 {
        self.dice = self.dice.wrapping_add(0x9e3779b97f4a7c15);
        let z = (self.dice ^ self.dice >> 30).wrapping_mul(0xbf58476d1ce4e5b9);
        let z = (z ^ z >> 27).wrapping_mul(0x94d049bb133111eb);
        z ^ z >> 31
    }
    pub fn below(&mut self, n: usize) -> usize {
        (((self.random() >> 32) * n as u64) >> 32) as usize
    }
}

/// The moves that are worth trying.
pub struct List<'a> {
    count: &'a mut u32,
    room: &'a mut [[u32; 3]],
}

impl List<'_> {
    /// A random walk picks a move by its weight. The bonus is added for a move that gains something at once.
    pub fn offer(&mut self, code: u32, weight: f32, bonus: f32) {
        if let Some(place) = self.room.get_mut(*self.count as usize) {
            *place = [code, weight.to_bits(), bonus.to_bits()];
        }
        *self.count += 1; // If they do not all fit, evofarm asks again with more room.
    }
}

/// A number that users can set in their config.
pub struct Weight(AtomicU64);

impl Weight {
    pub const fn new() -> Self {
        Self(AtomicU64::new(0))
    }
    pub fn get(&self) -> f64 {
        f64::from_bits(self.0.load(Relaxed))
    }
    fn with(&self, default: f64) -> &AtomicU64 {
        self.0.store(default.to_bits(), Relaxed);
        &self.0
    }
}

#[repr(u32)]
pub enum Figure {
    Blank,
    Letter,
    Square,
    Disc,
    Ring,
    Line,
    Box,
}

/// The letters and digits that the player does not keep for itself.
pub const KEYS: &str = "abcdefhijklnorstuvxyzABCDEFGIMNOPQRSTUVWXYZ0123456789";

/// No byte order mark, UTF-16 or carriage return will be in a problem or an answer.
pub fn plain_text() {
    unsafe { host::plain_text() }
}
/// Declares the next event, with the extra copies that it earns by default.
pub fn event(name: &str, copies: f64, help: &str) {
    unsafe { host::event(name.as_ptr(), name.len(), help.as_ptr(), help.len(), copies) }
}
pub fn move_weight(name: &str, weight: &'static Weight, default: f64, help: &str) {
    unsafe { host::move_weight(name.as_ptr(), name.len(), help.as_ptr(), help.len(), weight.with(default)) }
}
pub fn guide_weight(name: &str, weight: &'static Weight, default: f64, help: &str) {
    unsafe { host::guide_weight(name.as_ptr(), name.len(), help.as_ptr(), help.len(), weight.with(default)) }
}

/// An asset of game.yaml.
pub fn asset(name: &str) -> Option<Vec<u8>> {
    let fill = |data: &mut [u8]| unsafe { host::asset(name.as_ptr(), name.len(), data.as_mut_ptr(), data.len()) };
    let mut data = vec![0; usize::try_from(fill(&mut [])).ok()?];
    fill(&mut data);
    Some(data)
}
/// The name of the problem's file.
pub fn file_name() -> String {
    let fill = |name: &mut [u8]| unsafe { host::file_name(name.as_mut_ptr(), name.len()) };
    let mut name = vec![0; fill(&mut [])];
    fill(&mut name);
    String::from_utf8_lossy(&name).into()
}
/// Names a part of the problem or answer that the rules say to ignore.
pub fn warn(text: &str) {
    unsafe { host::warn(text.as_ptr(), text.len()) }
}
/// Says in a word or two how the game ended.
pub fn outcome(text: &str) {
    unsafe { host::outcome(text.as_ptr(), text.len()) }
}

pub fn board(width: usize, height: usize, hexagonal: bool) {
    unsafe { host::board(width, height, hexagonal.into()) }
}
/// Looks are numbered from 0, and colours are 0xRRGGBB.
pub fn look(name: &str, glyph: char, figure: Figure, ink: u32, ground: u32) {
    unsafe { host::look(name.as_ptr(), name.len(), glyph.into(), figure, ink, ground) }
}
/// Places and sizes are in cells, with the middle of the top left one at 0, 0.
pub fn shape(figure: Figure, at: (f64, f64), size: f64, ink: u32, text: &str) {
    unsafe { host::shape(figure, at.0, at.1, 0.0, 0.0, size, ink, text.as_ptr(), text.len()) }
}
pub fn line(from: (f64, f64), to: (f64, f64), thickness: f64, ink: u32) {
    unsafe { host::shape(Figure::Line, from.0, from.1, to.0, to.1, thickness, ink, "".as_ptr(), 0) }
}
pub fn focus(at: (f64, f64)) {
    unsafe { host::focus(at.0, at.1) }
}
pub fn banner(text: &str) {
    unsafe { host::banner(text.as_ptr(), text.len()) }
}
pub fn fact(label: &str, value: impl Display) {
    let value = value.to_string();
    unsafe { host::fact(label.as_ptr(), label.len(), value.as_ptr(), value.len()) }
}
/// Adds a row to a table beside the board.
pub fn row(columns: &[&str]) {
    let text = columns.join("\t");
    unsafe { host::row(text.as_ptr(), text.len()) }
}
/// Lets a player make a move. Keys have spaces between them, as in "left a".
pub fn control(keys: &str, help: &str, code: u32) {
    unsafe { host::control(keys.as_ptr(), keys.len(), help.as_ptr(), help.len(), code) }
}

// ---- The rest joins the traits to the module's imports and exports. ----

mod host {
    use super::{AtomicU64, Figure};
    #[link(wasm_import_module = "evofarm")]
    extern "C" {
        pub fn refuse(text: *const u8, size: usize);
        pub fn warn(text: *const u8, size: usize);
        pub fn outcome(text: *const u8, size: usize);
        pub fn output(bytes: *const u8, size: usize);
        #[link_name = "move"]
        pub fn add_move(code: u32);
        pub fn file_name(buffer: *mut u8, room: usize) -> usize;
        pub fn asset(name: *const u8, size: usize, buffer: *mut u8, room: usize) -> i32;
        pub fn plain_text();
        pub fn event(name: *const u8, size: usize, help: *const u8, help_size: usize, copies: f64);
        pub fn move_weight(name: *const u8, size: usize, help: *const u8, help_size: usize, weight: &AtomicU64);
        pub fn guide_weight(name: *const u8, size: usize, help: *const u8, help_size: usize, weight: &AtomicU64);
        pub fn board(width: usize, height: usize, hexagonal: u32);
        pub fn look(name: *const u8, size: usize, glyph: u32, figure: Figure, ink: u32, ground: u32);
        pub fn shape(figure: Figure, x: f64, y: f64, to_x: f64, to_y: f64, size: f64, ink: u32, text: *const u8, text_size: usize);
        pub fn focus(x: f64, y: f64);
        pub fn banner(text: *const u8, size: usize);
        pub fn fact(label: *const u8, size: usize, value: *const u8, value_size: usize);
        pub fn row(text: *const u8, size: usize);
        pub fn control(keys: *const u8, size: usize, help: *const u8, help_size: usize, code: u32);
    }
}

#[doc(hidden)]
pub mod glue {
    use super::*;
    pub use std::slice::{from_raw_parts as slice, from_raw_parts_mut as slice_mut};

    #[repr(C)]
    pub struct Block<G: States>(pub Head, pub G::State);

    pub static PROBLEM: AtomicPtr<()> = AtomicPtr::new(std::ptr::null_mut());
    pub static CANDIDATE: AtomicPtr<()> = AtomicPtr::new(std::ptr::null_mut());

    pub fn keep<T>(place: &AtomicPtr<()>, value: Result<T>) {
        accept(value.map(|value| place.store(Box::into_raw(Box::new(value)).cast(), Relaxed)))
    }
    pub unsafe fn problem<G>() -> &'static G {
        &*PROBLEM.load(Relaxed).cast()
    }
    pub unsafe fn candidate<C>() -> &'static mut C {
        &mut *CANDIDATE.load(Relaxed).cast()
    }
    pub fn accept<T: Default>(result: Result<T>) -> T {
        result.unwrap_or_else(|why| {
            unsafe { host::refuse(why.as_ptr(), why.len()) };
            T::default()
        })
    }
    pub fn output(answer: Vec<u8>) {
        unsafe { host::output(answer.as_ptr(), answer.len()) }
    }
    pub unsafe fn list(words: *mut u32) -> List<'static> {
        List { count: &mut *words, room: slice_mut(words.add(2).cast(), *words.add(1) as usize) }
    }
    pub fn read<G: States>(game: &G, answer: &[u8]) {
        let mut moves = Vec::new();
        accept(game.read(answer, &mut moves));
        moves.into_iter().for_each(|code| unsafe { host::add_move(code) });
    }

    // The standard hasher is several times slower, and may change from one Rust to the next.
    struct Mixer(u64);
    impl Hasher for Mixer {
        fn write(&mut self, bytes: &[u8]) {
            let words = bytes.chunks_exact(8);
            let rest = words.remainder().iter().fold(1, |word, &byte| word << 8 | u64::from(byte));
            words.for_each(|word| self.write_u64(u64::from_le_bytes(word.try_into().unwrap())));
            self.write_u64(rest);
        }
        fn write_u64(&mut self, word: u64) {
            let mixed = (self.0 ^ word).wrapping_mul(0x9e3779b97f4a7c15);
            self.0 = mixed ^ mixed >> 32;
        }
        fn finish(&self) -> u64 {
            self.0
        }
    }
    pub fn hash(state: &impl Hash) -> u64 {
        let mut mixer = Mixer(1);
        state.hash(&mut mixer);
        mixer.finish()
    }
}

/// `export!(YourType: states, hints, names, paced, frames, neighbours, crossover)`, with only those that it has.
#[rustfmt::skip]
macro_rules! export {
    (@pictures $G:ty) => {
        #[no_mangle] unsafe extern "C" fn evo_render(text: *const u8, size: usize) { output(accept(problem::<$G>().render(slice(text, size))).into_bytes()) }
    };
    (@states $G:ty) => {
        #[no_mangle] extern "C" fn evo_state_size() -> usize { std::mem::size_of::<Block<$G>>() }
        #[no_mangle] unsafe extern "C" fn evo_start(b: *mut Block<$G>) {
            std::ptr::addr_of_mut!((*b).1).write(problem::<$G>().start(&mut (*b).0))
        }
        #[no_mangle] unsafe extern "C" fn evo_choices(b: &Block<$G>, words: *mut u32) { problem::<$G>().choices(&b.1, &mut list(words)) }
        #[no_mangle] unsafe extern "C" fn evo_apply(b: &mut Block<$G>, code: u32) -> u32 { accept(problem::<$G>().apply(&mut b.1, &mut b.0, code)) }
        #[no_mangle] unsafe extern "C" fn evo_read(text: *const u8, size: usize) { read(problem::<$G>(), slice(text, size)) }
        #[no_mangle] unsafe extern "C" fn evo_write(moves: *const u32, count: usize) { output(problem::<$G>().write(slice(moves, count))) }
        #[no_mangle] extern "C" fn evo_hash(b: &Block<$G>) -> u64 { hash(&b.1) }
    };
    (@hints $G:ty) => {
        #[no_mangle] unsafe extern "C" fn evo_hint(b: &Block<$G>, hints: &mut Hints) { *hints = problem::<$G>().hint(&b.1, &b.0) }
    };
    (@names $G:ty) => {
        #[no_mangle] unsafe extern "C" fn evo_name_moves(b: &Block<$G>, moves: *const u32, count: usize, names: *mut u64) {
            problem::<$G>().name_moves(&b.1, slice(moves, count), slice_mut(names, count))
        }
    };
    (@paced $G:ty) => {
        #[no_mangle] unsafe extern "C" fn evo_moves_left(b: &Block<$G>) -> u32 { problem::<$G>().moves_left(&b.1) }
    };
    (@frames $G:ty) => {
        #[no_mangle] unsafe extern "C" fn evo_legend() { problem::<$G>().legend() }
        #[no_mangle] unsafe extern "C" fn evo_draw(b: &Block<$G>, cells: *mut u8, count: usize) { problem::<$G>().draw(&b.1, &b.0, slice_mut(cells, count)) }
    };
    (@neighbours $G:ty) => {
        #[no_mangle] unsafe extern "C" fn evo_begin(s: &mut Standing, text: *const u8, size: usize) {
            keep(&CANDIDATE, problem::<$G>().begin(s, (!text.is_null()).then(|| slice(text, size))))
        }
        #[no_mangle] unsafe extern "C" fn evo_change(s: &mut Standing, floor: f64) -> u32 { problem::<$G>().change(candidate(), s, floor) }
        #[no_mangle] unsafe extern "C" fn evo_undo() { problem::<$G>().undo(candidate()) }
        #[no_mangle] unsafe extern "C" fn evo_answer() { output(problem::<$G>().answer(candidate())) }
    };
    (@crossover $G:ty) => {
        #[no_mangle] unsafe extern "C" fn evo_cross(s: &mut Standing, text: *const u8, size: usize, mate: *const u8, mate_size: usize) {
            output(accept(problem::<$G>().cross(s, slice(text, size), slice(mate, mate_size))))
        }
    };
    ($G:ty $(: $($part:ident),*)?) => {
        const _: () = {
            use $crate::evofarm::{glue::*, *};
            #[no_mangle] extern "C" fn evo_abi_1() {}
            #[no_mangle] extern "C" fn evo_abi_2() {}
            #[no_mangle] extern "C" fn evo_abi_3() {}
            #[no_mangle] unsafe extern "C" fn evo_alloc(size: usize) -> *mut u8 {
                std::alloc::alloc(std::alloc::Layout::from_size_align_unchecked(size, 16))
            }
            #[no_mangle] extern "C" fn evo_describe() { <$G>::describe() }
            #[no_mangle] unsafe extern "C" fn evo_load(text: *const u8, size: usize) { keep(&PROBLEM, <$G>::load(slice(text, size))) }
            #[no_mangle] unsafe extern "C" fn evo_judge(text: *const u8, size: usize) -> i64 { accept(problem::<$G>().judge(slice(text, size))) }
            $($(export!(@$part $G);)*)?
        };
    };
}
