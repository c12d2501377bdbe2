//! The stats of one unit that a study may change.

use crate::battle::{Profile, UnitStat};
use crate::content::node::{Name, unknown};
use crate::content::{ExclusiveStats, Override, Setting};
use crate::diagnostic::Result;
use crate::scenario::Variants;
use crate::text::same_name;

pub(super) struct StatsOf {
    pub unit: Name,
    /// The place of its team.
    pub team: usize,
    stats: Vec<UnitStat>,
    exclusive: ExclusiveStats,
}

impl StatsOf {
    pub fn new(variants: &Variants, unit: Option<&Name>) -> Result<Self> {
        let (unit, team) = variants.unit(unit)?;
        let scenario = variants.with(Vec::new())?.scenario;
        let mut profiles = scenario.prepared.profiles(scenario.seed())?.into_iter();
        let stats = profiles.find(|profile| profile.name == unit.value).map(|Profile { stats, .. }| stats);
        let exclusive = ExclusiveStats::read(&variants.loaded.content.stats)?;
        Ok(Self { unit: unit.clone(), team, stats: stats.unwrap_or_default(), exclusive })
    }

    /// Whether `setup` has worked it out from another that the unit gives in its place.
    fn is_implied(&self, stat: &UnitStat) -> bool {
        let stands_for_it = |given: &UnitStat| given.is_given && self.exclusive.stands_for(&given.name, &stat.name);
        stat.value != stat.written && self.stats.iter().any(stands_for_it)
    }

    /// Whether the unit gives it in place of others.
    pub fn is_stand_in(&self, stat: &UnitStat) -> bool {
        self.stats.iter().any(|other| self.exclusive.stands_for(&stat.name, &other.name))
    }

    /// Whether it stands for a stat that can be weighed itself, as a level does for points.
    fn sums_up_others(&self, stat: &UnitStat) -> bool {
        let is_part = |other: &&UnitStat| other.is_free && self.exclusive.stands_for(&stat.name, &other.name);
        self.stats.iter().filter(is_part).any(|part| self.is_implied(part))
    }

    /// The `named` stats or, with none, those that the unit gives, or the ones that they imply.
    pub fn choose(&self, named: &[Name]) -> Result<Vec<&UnitStat>> {
        let free = || self.stats.iter().filter(|stat| stat.is_free);
        if named.is_empty() {
            let is_own = |stat: &&UnitStat| stat.is_given || self.is_implied(stat);
            return Ok(free().filter(is_own).filter(|stat| !self.sums_up_others(stat)).collect());
        }
        let find = |(place, name): (usize, &Name)| {
            if named[..place].iter().any(|other| same_name(&other.value, &name.value)) {
                return Err(name.span.error(format!("`{}` is named twice", name.value)).help("name each stat once"));
            }
            let found = free().find(|stat| same_name(&stat.name, &name.value));
            found.ok_or_else(|| unknown("stat that can change alone", name, free().map(|stat| stat.name.as_str())))
        };
        named.iter().enumerate().map(find).collect()
    }

    /// The value that data would give the stat.
    pub fn value(&self, stat: &UnitStat) -> f64 {
        if self.is_implied(stat) { stat.value } else { stat.written }
    }

    /// Sets some stats. Giving an implied one drops what implied it, so the rest are given too.
    pub fn set(&self, stats: &[&UnitStat], values: &[f64]) -> Vec<Override> {
        let is_kept = |other: &&UnitStat| {
            let is_apart = |stat: &&UnitStat| stat.name != other.name && !self.exclusive.clash(&stat.name, &other.name);
            self.is_implied(other) && stats.iter().any(|stat| self.is_implied(stat)) && stats.iter().all(is_apart)
        };
        let kept = self.stats.iter().filter(is_kept).map(|other| (other, other.value));
        let all = kept.chain(stats.iter().copied().zip(values.iter().copied()));
        all.map(|(stat, value)| Override::of_unit(&self.unit, &stat.name, &Setting::Number(value))).collect()
    }
}
