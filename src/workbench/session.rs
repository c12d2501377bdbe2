//! Loads what the page asks about, and keeps it until a file changes.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use serde::Deserialize;

use super::command::Command;
use super::locked;
use super::problem::{Problem, Result};
use super::project::{Listing, Project, RULES, stray_link};
use crate::lab::{Lab, MatchupsQuestion};
use crate::{BattleScenario, Error, Options, PackFiles};

const KEPT_LABS: usize = 8;

/// A scenario, with what the page has changed about it.
#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub(super) struct Setup {
    /// The path of a file, or the name of a built-in scenario.
    pub scenario: String,
    /// Each is `PATH=VALUE`.
    pub set: Vec<String>,
    /// Each is `TEAM=KIND`.
    pub players: Vec<String>,
    /// Two entrants of a round robin, who fight in place of the scenario's own teams.
    pub pair: Option<([String; 2], Roster)>,
}

/// Who takes part in a round robin. What is empty is as the scenario has it.
#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub(super) struct Roster {
    pub templates: Vec<String>,
    /// Each is `STAT=VALUE`.
    pub with: Vec<String>,
}

impl Roster {
    pub fn question(&self) -> Result<MatchupsQuestion> {
        let templates: Vec<&str> = self.templates.iter().map(String::as_str).collect();
        Ok(MatchupsQuestion::default().templates(&templates).with(parsed(&self.with)?))
    }
}

pub(super) fn parsed<T: FromStr<Err = Error>>(texts: &[String]) -> Result<Vec<T>> {
    texts.iter().map(|text| Ok(text.parse()?)).collect()
}

/// Two questions that come together share one load.
type Loading = Arc<OnceLock<Result<Arc<Lab>>>>;

pub(super) struct Session {
    pub project: Project,
    /// The latest used first, each with the stamp of the files that it was loaded from.
    labs: Mutex<VecDeque<(String, Setup, Loading)>>,
    writing: Mutex<()>,
}

impl Session {
    pub fn new(project: Project) -> Self {
        Self { project, labs: Mutex::default(), writing: Mutex::default() }
    }

    /// Options that load nothing through a link which leads out of the project. The library itself refuses such a link
    /// inside a pack.
    pub fn options(listing: &Listing) -> Result<Options> {
        if let Some(rules) = listing.strays.iter().find(|link| Path::new(link).ends_with(RULES)) {
            return Err(stray_link(rules));
        }
        // A pack in memory is found before the linked one, and fails for lack of a manifest.
        let hide = |packs: PackFiles, link: &str| packs.with(&format!("{}/.link", file_name(link)), "");
        Ok(Options { packs: stray_packs(listing).fold(PackFiles::default(), hide), ..Options::default() })
    }

    pub fn lab(&self, setup: &Setup) -> Result<Arc<Lab>> {
        let listing = self.project.listing();
        let stamp = listing.stamp();
        let mut labs = locked(&self.labs);
        labs.retain(|(own, ..)| *own == stamp);
        let kept = labs.iter().position(|(_, own, _)| own == setup).and_then(|place| labs.remove(place));
        let loading = kept.map(|(.., loading)| loading).unwrap_or_default();
        labs.truncate(KEPT_LABS - 1);
        labs.push_front((stamp, setup.clone(), Arc::clone(&loading)));
        drop(labs);
        loading.get_or_init(|| self.load(setup, &listing).map(Arc::new)).clone()
    }

    /// A lab that is not shared, and so can be given its own threads.
    pub fn load(&self, setup: &Setup, listing: &Listing) -> Result<Lab> {
        if let Some(text) = self.pair_text(setup)? {
            // Its packs are those of the scenario, which has been loaded safely.
            let options = Options { rules: nearest_rules(&setup.scenario).into_iter().collect(), ..Options::default() };
            return Ok(Lab::parse("the matchup", &text, &options)?);
        }
        self.project.check_scenario(&setup.scenario)?;
        let (overrides, players) = (parsed(&setup.set)?, parsed(&setup.players)?);
        Lab::open(&setup.scenario, &Options { overrides, players, ..Self::options(listing)? }).map_err(|error| {
            let is_named = |link: &&str| error.to_string().contains(&format!("the pack `{}` has no", file_name(link)));
            stray_packs(listing).find(is_named).map_or_else(|| Problem::from(error.clone()), stray_link)
        })
    }

    /// The battle, made from the saved one where it can be, which is far quicker than loading it.
    pub fn battle(&self, setup: &Setup) -> Result<BattleScenario> {
        if setup.pair.is_some() {
            return Ok(self.lab(setup)?.scenario()?);
        }
        let saved = self.lab(&Setup { scenario: setup.scenario.clone(), ..Setup::default() })?;
        Ok(saved.varied(&parsed(&setup.set)?, &parsed(&setup.players)?)?)
    }

    fn pair_text(&self, setup: &Setup) -> Result<Option<String>> {
        let Some(([first, second], roster)) = &setup.pair else { return Ok(None) };
        let whole = self.lab(&Setup { pair: None, ..setup.clone() })?;
        Ok(Some(whole.matchup_text(&roster.question()?, [first, second])?))
    }

    pub fn command(&self, verb: &str, setup: &Setup) -> Result<Command> {
        Ok(match self.pair_text(setup)? {
            Some(text) => Command::of_text(verb, &text)
                .flags("--rules", nearest_rules(&setup.scenario).iter().map(|it| it.display())),
            None => {
                Command::of_file(verb, &setup.scenario).flags("--set", &setup.set).flags("--player", &setup.players)
            }
        })
    }

    /// Hold this while reading a file to write it.
    pub fn begin_writing(&self) -> Writing<'_> {
        Writing { session: self, _turn: locked(&self.writing) }
    }
}

pub(super) struct Writing<'a> {
    session: &'a Session,
    _turn: MutexGuard<'a, ()>,
}

/// A file's time may be too coarse to show two saves that come close together.
impl Drop for Writing<'_> {
    fn drop(&mut self) {
        locked(&self.session.labs).clear();
    }
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The links in a pack's place that lead out of the project.
pub(super) fn stray_packs(listing: &Listing) -> impl Iterator<Item = &str> {
    listing
        .strays
        .iter()
        .map(String::as_str)
        .filter(|link| Path::new(link).parent().is_some_and(|it| it.ends_with(RULES)))
}

/// The folder that a scenario's packs are looked up in.
pub(super) fn nearest_rules(scenario: &str) -> Option<PathBuf> {
    Path::new(scenario).ancestors().skip(1).map(|folder| folder.join(RULES)).find(|rules| rules.is_dir())
}
