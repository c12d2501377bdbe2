//! Puts shards together, or says why they do not make a whole.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::{Part, Shard, ShardFile, Work};
use crate::content::node::NEWEST_FORMAT;
use crate::diagnostic::{Error, Result};
use crate::lab::sweep::{Cell, Sweep};
use crate::sim::{Summary, WordSummary};
use crate::text;

const MAX_FILE_BYTES: u64 = 1 << 30;
const MOST_LISTED: usize = 20;

/// What one run would have given. It serialises as what it holds.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum MergedAnswer {
    /// A simulation of a battle.
    Sim(Box<Summary>),
    /// A simulation of a word game.
    Words(Box<WordSummary>),
    /// A sweep.
    Sweep(Box<Sweep>),
}

/// Some shards, put together.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Merged {
    /// What they make.
    pub answer: MergedAnswer,
    replay: [String; 2],
}

impl Merged {
    /// The command that replays a trial, as the first shard was given it by [`ShardFile::with_replay`].
    pub fn replay(&self, trial: u64) -> String {
        format!("{}{trial}{}", self.replay[0], self.replay[1])
    }
}

/// What any version of the format starts with.
#[derive(Deserialize)]
struct Envelope {
    format: u64,
    shard: Option<IgnoredAny>,
}

fn read(path: &Path) -> Result<Part> {
    let (name, mut bytes) = (path.display(), Vec::new());
    let whole = File::open(path).and_then(|file| file.take(MAX_FILE_BYTES).read_to_end(&mut bytes));
    whole.map_err(|error| Error::new(format!("cannot read {name}: {error}")))?;
    let broken = |why: &str| Error::new(format!("{name} {why}")).help("run that shard again");
    let text = text::decode(&bytes).unwrap_or_else(|readable| readable);
    let invalid = |error: serde_json::Error| match error.is_eof() {
        true => broken("is cut off"),
        false => Error::new(format!("{name}:{} is not a shard: {error}", error.line()))
            .help("give only what `--shard` prints on stdout, one shard to a file"),
    };
    let Envelope { format, shard } = serde_json::from_str(&text).map_err(invalid)?;
    if format > NEWEST_FORMAT {
        return Err(Error::new(format!("{name} has format {format}, and this build reads up to {NEWEST_FORMAT}"))
            .help("install a newer Turnwright"));
    }
    shard.ok_or_else(|| {
        Error::new(format!("{name} is a whole result, and not a shard")).help("make shards with `--shard I/N`")
    })?;
    match serde_json::from_str(&text).map_err(invalid)? {
        ShardFile { partial: true, .. } => Err(broken("was stopped before its end")),
        ShardFile { shard, checksum, .. } if shard.checksum() == checksum => Ok(shard),
        _ => Err(broken("has been changed since it was written")),
    }
}

impl Part {
    /// What every shard of one run has in common, by name.
    fn job(&self) -> Vec<(String, Json)> {
        let (kind, shared) = match &self.work {
            Work::Sim { cast, trials, tally } => (
                "sim",
                serde_json::json!([{"use of `--breakdown`": tally.breakdown.is_some()}, cast, {"trials": trials}]),
            ),
            Work::Words { setup, trials, .. } => ("words", serde_json::json!([setup, {"trials": trials}])),
            Work::Sweep { outline, .. } => ("sweep", serde_json::json!([outline])),
        };
        let fields = shared.as_array().into_iter().flatten().filter_map(Json::as_object).flatten();
        let players =
            fields.clone().find(|(key, _)| *key == "players").map_or("scripts".into(), |(_, own)| own.clone());
        let own = [("command", kind.into()), ("number of shards", self.place.count.into()), ("players", players)];
        let own = own.into_iter().map(|(key, value)| (key.to_owned(), value));
        let last = ("scenario".to_owned(), self.scenario.as_str().into());
        own.chain(fields.map(|(key, value)| (key.clone(), value.clone()))).chain([last]).collect()
    }
}

/// Reads the files of all of a run's shards, in any order, and gives the one result that they make.
pub fn merge(paths: &[PathBuf]) -> Result<Merged> {
    let (first_path, rest) = paths.split_first().ok_or_else(|| Error::new("there is nothing to merge"))?;
    let first = read(first_path)?;
    let (job, Part { place, mut replay, mut work, .. }) = (first.job(), first);
    let mut seen = std::collections::BTreeMap::from([(place.index, first_path)]);
    let mut placed = take_cells(&mut work, place);
    for path in rest {
        let mut part = read(path)?;
        if let Some(((key, own), (_, other))) = part.job().iter().zip(&job).find(|(own, other)| own != other) {
            let what = if key == "rules_hash" { "rules".into() } else { key.replace('_', " ") };
            let error = Error::new(format!("{} and {} differ in their {what}", first_path.display(), path.display()));
            let error = if own.is_array() { error } else { error.note(format!("{other} and {own}")) };
            return Err(error.help("run every shard with the same files and flags"));
        }
        if let Some(twin) = seen.insert(part.place.index, path) {
            let message = format!(
                "{} and {} are both shard {}/{}",
                twin.display(),
                path.display(),
                part.place.index,
                place.count
            );
            return Err(Error::new(message).help("give each shard once"));
        }
        placed.extend(take_cells(&mut part.work, part.place));
        match (&mut work, part.work) {
            (Work::Sim { tally, .. }, Work::Sim { tally: more, .. }) => tally.merge(&more),
            (Work::Words { tally, .. }, Work::Words { tally: more, .. }) => tally.merge(&more),
            _ => {}
        }
        replay = if part.place.index == 1 { part.replay } else { replay };
    }
    let missing: Vec<String> =
        (1..=place.count).filter(|index| !seen.contains_key(index)).map(|index| index.to_string()).collect();
    if !missing.is_empty() {
        let listed = missing[..missing.len().min(MOST_LISTED)].join(", ")
            + if missing.len() > MOST_LISTED { ", …" } else { "" };
        let error =
            Error::new(format!("missing {} of {}: {listed}", text::plural(missing.len() as u64, "shard"), place.count));
        return Err(error.help(format!("run each alone, as with `--shard {}/{}`", missing[0], place.count)));
    }
    placed.sort_by_key(|(place, _)| *place);
    let answer = match work {
        Work::Sim { cast, tally, .. } => MergedAnswer::Sim(Summary::new(&cast, &tally, false).into()),
        Work::Words { setup, tally, .. } => MergedAnswer::Words(WordSummary::new(&setup, &tally, false)?.into()),
        Work::Sweep { outline, .. } => {
            MergedAnswer::Sweep(Sweep::new(outline, placed.into_iter().map(|(_, cell)| cell).collect()).into())
        }
    };
    Ok(Merged { answer, replay })
}

/// A sweep's cells, each with a number that sorts it into its place.
fn take_cells(work: &mut Work, shard: Shard) -> Vec<(u64, Cell)> {
    let Work::Sweep { cells, .. } = work else { return Vec::new() };
    (0..).map(|turn| turn * shard.count + shard.index).zip(std::mem::take(cells)).collect()
}
