//! The best party, or one unit's best moves or effects, and who and what makes it so.

mod pairs;
mod subsets;

use serde::Serialize;
use subsets::Subsets;

use super::measure::Estimate;
use super::race::{FIRST_TRIALS, PODIUM, Race, Runner, Stakes};
use super::{Basis, Settings, Workers, settings};
use crate::content::node::Name;
use crate::diagnostic::Result;
use crate::scenario::{Fight, LineUps, MAX_CELLS, Pickable, PicksPlan, Variants};
use crate::stats::Z95;

/// Where a team searches, a battle costs as much as thousands without.
const FIRST_TRIALS_OF_A_SEARCH: u64 = 16;
/// The good are the best of every so many, and no more than so many unless they are as good as the best.
const GOOD: (usize, usize) = (10, 50);
/// The share of the good that is nearly all.
const NEARLY_ALL: f64 = 0.85;

/// What one candidate has picked. In JSON it is the key `units`, `moves` or `effects`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Picked {
    /// The names of templates.
    Units(Vec<String>),
    /// The names of moves.
    Moves(Vec<String>),
    /// The names of effects.
    Effects(Vec<String>),
}

impl Picked {
    /// The names, in the order of the pool.
    pub fn names(&self) -> &[String] {
        let (Self::Units(names) | Self::Moves(names) | Self::Effects(names)) = self;
        names
    }
}

/// One way to pick.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Candidate {
    /// What it has.
    #[serde(flatten)]
    pub picked: Picked,
    /// The mean over the fights. For a campaign, the share of runs cleared.
    pub win_rate: f64,
    /// The 95% interval of that.
    pub interval: [f64; 2],
    /// Its win rate in each fight.
    pub against: Vec<Estimate>,
    /// In each fight.
    pub trials: u64,
    /// Whether its rates are from fresh trials, and not from those that ranked it.
    pub confirmed: bool,
}

impl Candidate {
    pub(crate) fn estimate(&self) -> Estimate {
        Estimate { value: self.win_rate, interval: self.interval }
    }
}

/// How much the good candidates rely on one member.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Presence {
    /// It is in nearly every one.
    NearlyAlways,
    /// It is in some.
    Sometimes,
    /// It is in none.
    Never,
}

/// One of the pool.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Member {
    /// Its name.
    pub name: String,
    /// The share of the good candidates that have it.
    pub share: f64,
    /// The same, in a word.
    pub presence: Presence,
    /// The rank, from 1, of the best candidate that has it, if one was tried.
    pub best_rank: Option<usize>,
}

/// What two of the pool gain from each other.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Pairing {
    /// Their names.
    pub members: [String; 2],
    /// The mean win rate of the candidates that have both.
    pub together: f64,
    /// That of those with just one.
    pub apart: f64,
    /// How much more one adds to the win rate when the other is picked too, over all the company that they could have.
    pub gain: Estimate,
    /// Whether that is beyond noise, allowing for the number of pairs.
    pub clear: bool,
}

/// One of the fights that each candidate plays.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Opposition {
    /// The name of its scenario.
    pub scenario: String,
    /// What makes its enemy.
    pub values: Settings,
}

/// The ways to pick a party, moves or effects, ranked.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Picks {
    /// What it rests on.
    #[serde(flatten)]
    pub basis: Basis,
    /// What is picked.
    pub of: Pickable,
    /// The team that picks, or the unit.
    pub picker: String,
    /// How many are picked.
    pub pick: usize,
    /// What every candidate has beside its picks.
    pub kept: Vec<String>,
    /// What each plays.
    pub fights: Vec<Opposition>,
    /// How many ways there are to pick, or `u64::MAX` if there are more.
    pub possible: u64,
    /// Whether those were too many to try, so that only some were.
    pub searched: bool,
    /// How many were played.
    pub battles: u64,
    /// The first of the ranking. There is none if the work was stopped at once.
    pub best: Option<Candidate>,
    /// How many at the head of the ranking count as good.
    pub good: usize,
    /// The pool, with those that the good have most often first.
    pub members: Vec<Member>,
    /// The greatest gain first. After a search, only the pairs that the good have most often.
    pub pairs: Vec<Pairing>,
    /// The best first, as the race ranked them.
    pub ranking: Vec<Candidate>,
}

/// The best tenth, and any within noise of the best, but none that never wins. The best is first.
fn count_good(runners: &[Runner]) -> usize {
    let Some(best) = runners.first() else { return 0 };
    let head = (runners.len() / GOOD.0).clamp(PODIUM, GOOD.1).min(runners.len().div_ceil(4));
    let is_level = |runner: &Runner| best.rate() - runner.rate() <= Z95 * (best.variance() + runner.variance()).sqrt();
    let is_good =
        |runner: &&Runner| runner.rate() > 0.0 && (runner.rate() >= runners[head - 1].rate() || is_level(runner));
    runners.iter().take_while(is_good).count()
}

fn members(line_ups: &LineUps<'_>, runners: &[Runner], good: usize) -> Vec<Member> {
    let mut found = vec![(0, None); line_ups.pool.len()];
    for (place, runner) in runners.iter().enumerate() {
        for &member in &runner.entry {
            let (times, best_rank) = found[member];
            found[member] = (times + usize::from(place < good), best_rank.or(Some(place + 1)));
        }
    }
    let member = |(name, (times, best_rank)): (&Name, (usize, _))| {
        let share = times as f64 / good.max(1) as f64;
        let presence = match times {
            0 => Presence::Never,
            _ if share >= NEARLY_ALL => Presence::NearlyAlways,
            _ => Presence::Sometimes,
        };
        Member { name: name.value.clone(), share, presence, best_rank }
    };
    let mut members: Vec<Member> = line_ups.pool.iter().zip(found).map(member).collect();
    let rank = |member: &Member| member.best_rank.unwrap_or(usize::MAX);
    members.sort_by(|a, b| b.share.total_cmp(&a.share).then(rank(a).cmp(&rank(b))));
    members
}

fn candidate(line_ups: &LineUps<'_>, runner: &Runner) -> Candidate {
    let (names, (Estimate { value: win_rate, interval }, against)) =
        (line_ups.names(&runner.entry), runner.estimates());
    let picked = match line_ups.kind {
        Pickable::Units => Picked::Units(names),
        Pickable::Moves => Picked::Moves(names),
        Pickable::Effects => Picked::Effects(names),
    };
    Candidate { picked, win_rate, interval, against, trials: runner.trials, confirmed: runner.is_confirmed }
}

impl Workers<'_> {
    pub fn picks(&self, variants: &Variants, plan: &PicksPlan) -> Result<Picks> {
        let (line_ups, seed) = (LineUps::new(variants, plan)?, variants.loaded.seed());
        let (subsets, fights) =
            (Subsets { pool: line_ups.pool.len(), picked: plan.count.value as usize }, &line_ups.fights);
        let stage = |entry: &[usize], fight: usize| Ok((line_ups.variant(entry, fight)?, fights[fight].team));
        let mut race = Race {
            workers: *self,
            stage: &stage,
            stakes: Stakes::TheBest,
            fights: fights.len(),
            trials: [if plan.has_search { FIRST_TRIALS_OF_A_SEARCH } else { FIRST_TRIALS }, plan.trials],
            runners: Vec::new(),
            battles: 0,
        };
        let limit = plan.limit.min(MAX_CELLS.div_ceil(fights.len()));
        let (searched, mut gains) = (subsets.count() > limit as u64, Vec::new());
        if searched {
            race.search(&subsets, limit, seed)?;
        } else {
            race.enter(subsets.all())?;
            if subsets.have_pairs() && race.runners.len() as u64 == subsets.count() {
                gains = pairs::among_all(&race.runners, subsets);
            }
        }
        race.settle()?;
        let good = count_good(&race.runners);
        race.confirm(&Vec::from_iter(0..race.runners.len().min(PODIUM)))?;
        if searched && subsets.have_pairs() {
            gains = pairs::by_trial(&mut race, good, subsets, seed)?;
        }
        gains.sort_by(|a, b| b.value.total_cmp(&a.value));
        let pairing = |pairs::Gain { pair, rates: [together, apart], value, interval, is_clear }| Pairing {
            together,
            apart,
            members: pair.map(|place| line_ups.pool[place].value.clone()),
            gain: Estimate { value, interval },
            clear: is_clear,
        };
        let opposition = |fight: &Fight| Opposition {
            scenario: line_ups.scenarios.names[fight.scenario].clone(),
            values: settings(&fight.changes, fight.values.clone()),
        };
        let ranking: Vec<Candidate> = race.runners.iter().map(|runner| candidate(&line_ups, runner)).collect();
        Ok(Picks {
            basis: self.basis(variants),
            of: line_ups.kind,
            picker: line_ups.unit.as_ref().unwrap_or(&variants.battle().teams[fights[0].team].name).value.clone(),
            pick: subsets.picked,
            kept: line_ups.staying(),
            fights: fights.iter().map(opposition).collect(),
            possible: subsets.count(),
            searched,
            battles: race.battles,
            best: ranking.first().cloned(),
            good,
            members: members(&line_ups, &race.runners, good),
            pairs: gains.into_iter().map(pairing).collect(),
            ranking,
        })
    }
}
