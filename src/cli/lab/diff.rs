//! `turnwright diff`

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use clap::Args;

use super::LabFlags;
use super::revision::Revision;
use crate::cli::output::{self, Done};
use crate::cli::scenario::RuleFlags;
use crate::cli::sim::parse_trials;
use crate::cli::watch::repeat;
use crate::content::MANIFEST;
use crate::lab::diff::{Verdict, Versions};
use crate::report::document::Scale;
use crate::scenario::{Loaded, Subject, Variants, is_word_game, parse_share, scenarios_under};
use crate::text::printable;
use crate::{Error, Options, Result};

/// Compare two versions of the rules over a set of scenarios, on the same seeds
#[derive(Args)]
#[command(after_help = "--mod and --set apply to the later version only.

Examples:
  turnwright diff --git HEAD --markdown --fail-over 2%
  turnwright diff poison duel --mod lucky")]
pub(in crate::cli) struct Diff {
    /// Scenarios, or folders of them [default: scenarios]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The earlier version is this git revision
    #[arg(long, value_name = "REV", conflicts_with = "before")]
    git: Option<String>,
    /// The earlier version has the packs in this folder
    #[arg(long, value_name = "DIR")]
    before: Option<PathBuf>,
    /// The later version has the packs in this folder [default: the usual ones]
    #[arg(long, value_name = "DIR")]
    after: Option<PathBuf>,
    /// How many pairs of battles to play for each scenario
    #[arg(long, value_name = "N", value_parser = parse_trials, default_value = "100000")]
    trials: u64,
    /// Use exact odds in place of sampling
    #[arg(long, conflicts_with = "trials")]
    exact: bool,
    /// Fail if a win rate moves by more than this and more than noise, as in 2%
    #[arg(long, value_name = "MARGIN", value_parser = parse_threshold)]
    fail_over: Option<f64>,
    /// Use this seed in place of the scenarios'
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Print Markdown, for a pull request
    #[arg(long, conflicts_with_all = ["json", "csv"])]
    markdown: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    lab: LabFlags,
    #[command(flatten)]
    rules: RuleFlags,
}

fn parse_threshold(text: &str) -> Result<f64, &'static str> {
    parse_share(text)
        .filter(|share| (0.0..1.0).contains(share))
        .ok_or("give a change from 0 to below 100%, as in 2% or 0.02")
}

/// A folder of packs, given as itself or as the project that has it.
fn packs_in(folder: &Path) -> Result<PathBuf> {
    let has_packs = |folder: &PathBuf| {
        folder.read_dir().into_iter().flatten().flatten().any(|entry| entry.path().join(MANIFEST).is_file())
    };
    let none = || {
        Error::new(format!("there is no pack in {}", folder.display()))
            .help("name a folder that holds packs, as `rules` does")
    };
    [folder.to_owned(), folder.join("rules")].into_iter().find(has_packs).ok_or_else(none)
}

impl Diff {
    pub fn execute(&self) -> Done {
        let paths = if self.paths.is_empty() { vec![PathBuf::from("scenarios")] } else { self.paths.clone() };
        let after = Options { seed: self.seed, ..self.rules.options() };
        let before = Options { mods: Vec::new(), overrides: Vec::new(), ..after.clone() };
        let with_packs = |options: Options, folder: &Option<PathBuf>| {
            let first = folder.as_deref().map(packs_in).transpose()?;
            Ok::<_, Error>(Options { rules: first.into_iter().chain(options.rules).collect(), ..options })
        };
        let (mut before, after) = (with_packs(before, &self.before)?, with_packs(after, &self.after)?);
        if self.git.is_none()
            && self.before.is_none()
            && self.after.is_none()
            && after.mods.is_empty()
            && after.overrides.is_empty()
        {
            let help = "give `--git REV`, `--before DIR`, `--mod NAME` or `--set PATH=VALUE`";
            return Err(Error::new("there is only one version of the rules").help(help).into());
        }
        let watched = Options { rules: [&after.rules[..], &before.rules].concat(), ..after.clone() };
        let inside = paths[0].ancestors().find(|folder| folder.is_dir()).unwrap_or(Path::new("."));
        let revision = self.git.as_deref().map(|name| Revision::check_out(name, inside)).transpose()?;
        if let Some(revision) = &revision {
            before.rules = before.rules.iter().map(|folder| revision.folder_of(folder)).collect();
        }
        repeat(self.rules.watch, &paths, &watched, |pass| {
            let scenarios = pass.settled(versions(&paths, revision.as_ref(), [&before, &after]))?;
            let named = self.after.as_ref().map(|_| after.rules[0].as_path());
            revision.iter().try_for_each(|revision| vet(revision, &scenarios, named))?;
            for (version, (given, options)) in [(&self.before, &before), (&self.after, &after)].into_iter().enumerate()
            {
                given.iter().try_for_each(|_| check_used(&options.rules[0], &scenarios, version))?;
            }
            let (noun, trials) = if self.exact { ("versions", None) } else { ("pairs", Some(self.trials)) };
            let diff = self.lab.work(pass, noun, None, |lab| lab.diff(&scenarios, trials))?;
            let headline = self.lab.show_with(&diff, self.json, pass, |document| {
                if self.markdown { document.to_markdown() } else { document.to_terminal(output::is_coloured()) }
            })?;
            let Some(limit) = self.fail_over else { return Ok(headline) };
            let mut moved = diff.scenarios.iter().filter(|impact| impact.verdict == Verdict::Moved);
            match moved.find(|impact| impact.change.abs() > limit) {
                Some(impact) => {
                    let (change, limit) = (Scale::Points.write(impact.change), Scale::Rate.write(limit));
                    Err(Error::new(format!("{} moved by {change} points, past the limit of {limit}", impact.scenario))
                        .into())
                }
                None if diff.partial => Err(Error::new("stopped before every scenario was compared").into()),
                None => Ok(headline),
            }
        })
    }
}

fn leave_out(name: &str, why: &str) {
    output::message(&printable(&format!("note: {name} is left out: {why}")));
}

/// A scenario is read from the revision too, if that has it.
fn versions(paths: &[PathBuf], revision: Option<&Revision>, [before, after]: [&Options; 2]) -> Result<Vec<Versions>> {
    let (mut found, mut first_misfit) = (Vec::new(), None);
    for path in scenarios_under(paths).into_iter().filter(|path| !is_word_game(path).unwrap_or_default()) {
        let name = path.with_extension("").display().to_string().replace('\\', "/");
        let load = |options: &Options| Loaded::new(Subject::read(&path)?, options);
        let later = match load(after) {
            Ok(later) => Variants::new(later, after),
            // Among several, a scenario need not have everything that is set.
            Err(error)
                if error.diagnostics()[0].message().starts_with("unknown")
                    && load(&Options { overrides: Vec::new(), ..after.clone() }).is_ok() =>
            {
                leave_out(&name, error.diagnostics()[0].message());
                first_misfit.get_or_insert(error);
                continue;
            }
            Err(error) => return Err(error.note(format!("in {name}"))),
        };
        if let Some(revision) = revision {
            revision.check_has(&path).and_then(|()| revision.check_has_packs(&later.loaded.content))?;
        }
        let old_file = revision.and_then(|revision| revision.place_of(&path)).filter(|file| file.is_file());
        let earlier = Subject::read(old_file.as_deref().unwrap_or(&path)).and_then(|mut subject| {
            if let Some(revision) = revision.filter(|_| old_file.is_none()) {
                subject.near = subject.near.map(|near| revision.folder_of(&near));
            }
            Loaded::new(subject, before)
        });
        match earlier {
            Ok(earlier) => {
                revision.map_or(Ok(()), |revision| revision.check_built_ins(&earlier.content, &path, &before.rules))?;
                found.push(Versions { name, versions: [Variants::new(earlier, before), later] });
            }
            Err(_) if revision.is_some() && old_file.is_none() => {
                leave_out(&name, "it is new, and needs the new rules")
            }
            Err(error) => return Err(error.note(format!("in the earlier version of {name}"))),
        }
    }
    let none = || Error::new("found no battle to compare").help("name some scenarios, or a folder of them");
    if found.is_empty() { Err(first_misfit.unwrap_or_else(none)) } else { Ok(found) }
}

/// Makes sure that the earlier packs are the revision's own, or says which are not.
fn vet(revision: &Revision, scenarios: &[Versions], named: Option<&Path>) -> Result<()> {
    let mut notes = BTreeSet::new();
    for Versions { name, versions } in scenarios {
        let vetted = revision.vet(versions.each_ref().map(|version| &version.loaded.content), named);
        notes.extend(vetted.map_err(|error| error.note(format!("in {name}")))?);
    }
    notes.iter().for_each(|note| output::message(&printable(&format!("note: {note}"))));
    Ok(())
}

/// Refuses a folder of packs that no scenario takes any from, which would compare the rules with themselves.
fn check_used(folder: &Path, scenarios: &[Versions], version: usize) -> Result<()> {
    let mut packs = scenarios.iter().flat_map(|scenario| &scenario.versions[version].loaded.content.packs);
    let unused = || {
        Error::new(format!("no scenario uses a pack in {}", folder.display()))
            .help("a pack's folder must have the name that scenarios give it")
    };
    if packs.any(|pack| Path::new(&pack.version.span.source.name).starts_with(folder)) { Ok(()) } else { Err(unused()) }
}
