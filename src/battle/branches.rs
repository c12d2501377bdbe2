//! Dice that fall every way in turn, for an exact answer in place of a sample.

/// One way for a run of draws to fall. The code that draws is run once for each.
#[derive(Default)]
pub(super) struct Branches {
    /// For each draw so far: the result taken, and how many there are.
    path: Vec<(u64, u64)>,
    drawn: usize,
    /// Of the results drawn on this run.
    pub probability: f64,
    /// Set by a draw whose results cannot be listed.
    pub is_continuous: bool,
}

impl Branches {
    pub fn begin(&mut self) {
        (self.drawn, self.probability) = (0, 1.0);
    }

    /// One of `0..results`. `below` gives the probability of a result less than its argument.
    pub fn draw(&mut self, results: u64, below: impl Fn(u64) -> f64) -> u64 {
        if self.drawn == self.path.len() {
            self.path.push((0, results));
        }
        let (result, _) = self.path[self.drawn];
        self.drawn += 1;
        self.probability *= below(result + 1) - below(result);
        result
    }

    pub fn chance(&mut self, p: f64) -> bool {
        if p <= 0.0 || p >= 1.0 { p >= 1.0 } else { self.draw(2, |result| [0.0, p, 1.0][result as usize]) == 0 }
    }

    /// Moves on to the next way, and gives whether there is one.
    pub fn advance(&mut self) -> bool {
        while let Some((result, results)) = self.path.pop() {
            if result + 1 < results {
                self.path.push((result + 1, results));
                return true;
            }
        }
        false
    }
}
