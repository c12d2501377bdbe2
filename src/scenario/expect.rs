//! What a scenario expects of itself.

use crate::battle::{Outcome, TeamPlan};
use crate::content::node::{Name, Node, place_among};
use crate::diagnostic::{Located, Result};

const DEFAULT_TRIALS: u64 = 128_000;

pub(crate) type Range = Located<[f64; 2]>;

#[derive(Clone, Debug, Default)]
pub(crate) struct Expectations {
    /// Of the first trial.
    pub winner: Option<Name>,
    pub outcome: Option<Located<Outcome>>,
    /// By the place of the team.
    pub win_rates: Vec<(usize, Range)>,
    /// Of the mean.
    pub rounds: Option<Range>,
    /// The most trials to play before a range is called too close.
    pub trials: u64,
}

impl Expectations {
    pub(super) fn read(node: &Node, teams: &[TeamPlan]) -> Result<Self> {
        let fields = node.fields(&["winner", "outcome", "win_rate", "rounds", "trials"])?;
        let team = |name: &Name| place_among("team", name, teams.iter().map(|team| team.name.value.as_str()));
        let outcomes = [("Win", Outcome::Win), ("Draw", Outcome::Draw), ("Timeout", Outcome::Timeout)];
        let rates = fields.optional("win_rate", Node::entries)?.into_iter().flatten();
        Ok(Self {
            winner: fields
                .optional("winner", |node| Ok(node.located(teams[team(&node.name()?)?].name.value.clone())))?,
            outcome: fields.optional("outcome", |node| node.choice(&outcomes).map(|outcome| node.located(outcome)))?,
            win_rates: rates
                .map(|(name, rate)| Ok((team(name)?, range(rate, 1.0, "[0.55, 0.65], from 0 to 1")?)))
                .collect::<Result<_>>()?,
            rounds: fields.optional("rounds", |node| range(node, f64::INFINITY, "[5, 8]"))?,
            trials: fields
                .optional("trials", |node| node.whole("trials", 100..=1_000_000_000))?
                .unwrap_or(DEFAULT_TRIALS),
        })
    }
}

fn range(node: &Node, most: f64, example: &str) -> Result<Range> {
    let ends: Vec<f64> = node.one_or_many().iter().map(|end| Ok(end.number()?.value)).collect::<Result<_>>()?;
    match ends[..] {
        [low, high] if [0.0, low, high, most].is_sorted() => Ok(node.located([low, high])),
        _ => Err(node
            .span
            .error("this is not a range")
            .help(format!("write the lower end and then the higher, as in {example}"))),
    }
}
