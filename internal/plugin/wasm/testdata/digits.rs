//! The parts of the Rust template's module that its SameGame does not use.
//! An answer is as many digits as the file's name has letters, and scores those that match the asset "code".

#[macro_use]
mod evofarm;
use evofarm::*;

export!(Lock: states, paced, frames, neighbours, crossover, pictures);

struct Lock(Vec<u8>);

impl Lock {
    fn matches(&self, digits: &[u8]) -> i64 {
        digits.iter().zip(&self.0).filter(|(a, b)| a == b).count() as i64
    }

    fn rate(&self, digits: &[u8], standing: &mut Standing) {
        (standing.score, standing.merit, standing.scale) = (self.matches(digits), self.matches(digits) as f64, 0.02);
    }
}

impl Game for Lock {
    fn load(_: &[u8]) -> Result<Self> {
        Ok(Lock(asset("code").ok_or("no code")?[..file_name().len()].to_vec()))
    }

    fn judge(&self, answer: &[u8]) -> Result<i64> {
        (answer.len() == self.0.len()).then(|| self.matches(answer)).ok_or("unfinished".into())
    }
}

impl Renderer for Lock {
    fn render(&self, answer: &[u8]) -> Result<String> {
        Ok(format!("<svg xmlns='http://www.w3.org/2000/svg'><text>{}</text></svg>", self.judge(answer)?))
    }
}

impl States for Lock {
    type State = usize;

    fn start(&self, head: &mut Head) -> usize {
        head.unscored = true;
        0
    }

    fn choices(&self, _: &usize, list: &mut List) {
        (b'0'..=b'9').for_each(|digit| list.offer(digit.into(), 1.0, 0.0));
    }

    fn apply(&self, dialled: &mut usize, head: &mut Head, digit: u32) -> Result<u32> {
        head.score += i64::from(u32::from(self.0[*dialled]) == digit);
        *dialled += 1;
        (head.done, head.unscored) = (*dialled == self.0.len(), *dialled < self.0.len());
        Ok(0)
    }

    fn read(&self, answer: &[u8], moves: &mut Vec<u32>) -> Result<()> {
        Ok(moves.extend(answer.iter().map(|&digit| u32::from(digit))))
    }

    fn write(&self, moves: &[u32]) -> Vec<u8> {
        moves.iter().map(|&digit| digit as u8).collect()
    }
}

impl Paced for Lock {
    fn moves_left(&self, dialled: &usize) -> u32 {
        (self.0.len() - dialled) as u32
    }
}

impl Frames for Lock {
    fn legend(&self) {
        board(self.0.len(), 1, true);
    }

    fn draw(&self, dialled: &usize, _: &Head, _: &mut [u8]) {
        line((0.0, 0.5), (*dialled as f64, 0.25), 0.125, 0x123456);
        focus((1.0, 0.0));
        row(&["a", "b"]);
        control("1 up", "dial", b'1'.into());
    }
}

impl Neighbours for Lock {
    /// The digits, and those before the latest change.
    type Candidate = [Vec<u8>; 2];

    fn begin(&self, standing: &mut Standing, answer: Option<&[u8]>) -> Result<Self::Candidate> {
        let mut digits = answer.unwrap_or_default().to_vec();
        digits.resize(self.0.len(), b'0');
        self.rate(&digits, standing);
        Ok([digits, vec![]])
    }

    fn change(&self, [digits, before]: &mut Self::Candidate, standing: &mut Standing, _: f64) -> u32 {
        before.clone_from(digits);
        digits[standing.below(self.0.len())] = b'0' + standing.below(10) as u8;
        self.rate(digits, standing);
        1
    }

    fn undo(&self, candidate: &mut Self::Candidate) {
        candidate.swap(0, 1);
    }

    fn answer(&self, candidate: &Self::Candidate) -> Vec<u8> {
        candidate[0].clone()
    }
}

impl Crossover for Lock {
    fn cross(&self, dice: &mut Standing, answer: &[u8], mate: &[u8]) -> Result<Vec<u8>> {
        Ok(answer.iter().zip(mate).map(|(&ours, &theirs)| [ours, theirs][dice.below(2)]).collect())
    }
}
