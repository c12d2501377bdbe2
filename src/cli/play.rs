//! `turnwright play`

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;

use super::conversation::{Playable, confirm_save, converse, is_person};
use super::output::{self, Done, Failure, refuse_existing};
use super::scenario::ScenarioFlags;
use super::words::{WordFlags, only_for};
use crate::battle::{Choice, PreparedBattle, Prompt, UnitView, Vacancy};
use crate::content::node::place_among;
use crate::play::{Played, Standing};
use crate::report::{Narrator, move_board, render, unit_label, vacancy_board};
use crate::scenario::{Loaded, argument};
use crate::text::{plural, printable, same_name, suggest};
use crate::words::Side;
use crate::{BattleScenario, Error, Event, Result};

const HELP: &str = "Type a move and, if you like, a target: by name, or as in `1 b`. Asked who comes in, type a reserve. Enter alone takes the first.\nAlso: hint, undo, save FILE, quit.";

/// Take one side of a battle or a word game, choosing at the keyboard or from a pipe
#[derive(Args)]
#[command(after_help = "Example: turnwright play creatures --player Blue=search --save scenarios/my_game.ron")]
pub(super) struct Play {
    /// The team to play [default: the first]
    #[arg(long, value_name = "NAME")]
    team: Option<String>,
    /// The side to take in a word game [default: guesser]
    #[arg(long, value_enum)]
    side: Option<Side>,
    /// At the end, save the game as a scenario that replays it
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    #[command(flatten)]
    scenario: ScenarioFlags,
    #[command(flatten)]
    words: WordFlags,
}

/// One version of the rules, with the player's team in it.
struct Version {
    loaded: Loaded,
    prepared: Arc<PreparedBattle>,
    team: usize,
}

struct Game<'a> {
    flags: &'a Play,
    version: Version,
    /// May go further than the fight does, after an edit, so that undoing the edit loses nothing.
    choices: Vec<Choice>,
    played: Played,
    shown: Vec<Event>,
}

impl Play {
    pub fn execute(&self) -> Done {
        self.save.as_deref().map_or(Ok(()), refuse_existing)?;
        match (self.words.command(&self.scenario)?, &self.team, self.side) {
            (Some(words), None, side) => return words.play(side.unwrap_or_default(), self.save.as_deref()),
            (Some(_), Some(_), _) => return Err(only_for("--team", "battles").help("use `--side`").into()),
            (None, _, Some(_)) => return Err(only_for("--side", "word games").help("use `--team`").into()),
            (None, _, None) => {}
        }
        let watch = (is_person() || self.scenario.watches()).then(|| self.scenario.watch());
        let version = self.load()?;
        let played = version.play(&[]);
        let mut game = Game { flags: self, version, choices: Vec::new(), played, shown: Vec::new() };
        converse(&mut game, watch, HELP, self.save.is_some())?;
        self.save.as_deref().map_or(Ok(()), |file| game.save(file))?;
        match game.played.standing {
            Standing::Choosing(_) | Standing::Replacing(_) => output::message(&format!(
                "\nStopped after {}, before the end.",
                plural(game.played.used.len() as u64, "choice")
            )),
            Standing::Failed(_) => return Err(Failure::Reported),
            Standing::Over => {}
        }
        Ok(())
    }

    fn load(&self) -> Result<Version> {
        let mut loaded = self.scenario.load_rules(&self.scenario.options())?;
        let prepared = loaded.prepared()?;
        output::diagnostics(&std::mem::take(&mut loaded.problems).into_warnings());
        let find = |name: &String| place_among("team", &argument("--team", name), prepared.team_names());
        let team = self.team.as_ref().map_or(Ok(0), find)?;
        let (side, players) = (&prepared.sides[team], &self.scenario.options().players);
        if players.iter().any(|given| same_name(&given.team.value, &side.name)) {
            let warning = Error::new(format!("you play {}, so its `--player` does nothing", side.name));
            output::diagnostics(
                &warning.help("name your opponent's team, or take another with `--team`").into_warnings(),
            );
        }
        Ok(Version { loaded, prepared, team })
    }
}

impl Version {
    fn play(&self, choices: &[Choice]) -> Played {
        self.prepared.play(self.loaded.seed(), self.team, choices)
    }
}

impl Playable for Game<'_> {
    type Rules = Version;

    fn load(&self) -> Result<Version> {
        self.flags.load()
    }

    fn adopt(&mut self, version: Version) -> Done {
        self.version = version;
        self.played = self.version.play(&self.choices);
        let (made, used) = (plural(self.choices.len() as u64, "choice"), self.played.used.len());
        self.shown.clear();
        output::message(&format!("\n\nThe rules have changed. Replaying {made}:\n"));
        self.show_log()?;
        if used < self.choices.len() {
            output::message(&format!("\nThe fight no longer gets that far: it uses {used} of your {made}."));
        }
        Ok(())
    }

    fn is_waiting(&self) -> bool {
        self.played.standing.is_asking()
    }

    fn show(&mut self) -> Done {
        self.show_log()?;
        match &self.played.standing {
            Standing::Choosing(prompt) => output::message(render(&move_board(prompt), true).trim_end()),
            Standing::Replacing(vacancy) => output::message(render(&vacancy_board(vacancy), true).trim_end()),
            Standing::Failed(error) => output::diagnostics(error.diagnostics()),
            Standing::Over if is_person() => {
                output::message("\nEdit the rules to replay it, or: undo, save FILE, quit.")
            }
            Standing::Over => {}
        }
        Ok(())
    }

    fn obey(&mut self, line: &str) -> Result<bool> {
        let chosen = match &self.played.standing {
            Standing::Choosing(prompt) => choice(prompt, line),
            Standing::Replacing(vacancy) => replacement(vacancy, line),
            _ => Err(Error::new("the battle is over").help("type undo, save FILE or quit")),
        };
        match (chosen, line.split_once(' ').unwrap_or((line, ""))) {
            (Ok(choice), _) => self.played.add(choice),
            (_, ("undo", "")) => {
                self.played = self.version.play(&self.played.used[..self.played.used.len().saturating_sub(1)])
            }
            (_, ("hint", "")) if let Some(hint) = self.played.hint()? => {
                output::message(&printable(&format!("Looking ahead suggests: {}", typed(&hint))));
                return Ok(true);
            }
            (_, ("quit" | "q" | "", "")) => return Ok(false),
            (_, ("save", file)) if !file.is_empty() => return self.save(Path::new(file.trim())).map(|()| true),
            (_, ("help" | "?" | "save", "")) => {
                output::message(HELP);
                return Ok(true);
            }
            (Err(error), _) => return Err(error),
        }
        self.choices = self.played.used.clone();
        Ok(true)
    }
}

impl Game<'_> {
    fn show_log(&mut self) -> Done {
        let mut narrator = Narrator::default();
        output::catch_up(&self.played.events, &mut self.shown, self.flags.scenario.json, |event| narrator.tell(event))
    }

    /// Writes the scenario, and then proves that it replays the game.
    fn save(&self, file: &Path) -> Result<()> {
        refuse_existing(file)?;
        let options = self.flags.scenario.options();
        output::write_atomically(
            file,
            &self.version.loaded.with_choices(self.version.team, &self.played.used, &options),
        )?;
        let plain = crate::Options { rules: options.rules, ..crate::Options::default() };
        let replayed =
            BattleScenario::load(file, &plain).map(|saved| saved.replay(1).map_while(Result::ok).collect::<Vec<_>>());
        confirm_save(file, replayed.is_ok_and(|events| events.starts_with(&self.played.events)))
    }
}

/// A choice as a person would type it.
fn typed(choice: &Choice) -> String {
    match &choice.target {
        _ if choice.is_replacement() => choice.unit.clone(),
        Some(target) => format!("{} {target}", choice.used),
        None => choice.used.clone(),
    }
}

/// Reads `MOVE` or `MOVE TARGET`. Names may have spaces in them.
fn choice(prompt: &Prompt, line: &str) -> Result<Choice> {
    let find_move = |text: &str| {
        let numbered = text
            .parse()
            .ok()
            .or(text.is_empty().then_some(1))
            .and_then(|number: usize| prompt.moves.get(number.checked_sub(1)?));
        prompt.moves.iter().find(|used| same_name(&used.name, text)).or(numbered)
    };
    let splits = [(line, "")]
        .into_iter()
        .chain(line.rmatch_indices(' ').map(|(space, _)| (line[..space].trim(), line[space..].trim())));
    let Some((used, target)) = splits.into_iter().find_map(|(used, target)| Some((find_move(used)?, target))) else {
        let word = line.split(' ').next().unwrap_or_default();
        return Err(Error::new(format!("{} has no move `{word}` that it can use", prompt.unit))
            .help(suggest(word, prompt.moves.iter().map(|used| used.name.as_str()))));
    };
    prompt.choice(&used.name, (!target.is_empty()).then(|| unit_meant(&prompt.units, target)))
}

/// A name as it is written comes first, because a unit may be called `B` and be labelled `a`.
fn unit_meant<'a>(units: &'a [UnitView], text: &'a str) -> &'a str {
    let labelled = || (0..units.len()).find(|&place| unit_label(place) == text).map(|place| &units[place]);
    units.iter().find(|unit| unit.name == text).or_else(labelled).map_or(text, |unit| &unit.name)
}

/// Reads a reserve's name, its label, or its number among the reserves.
fn replacement(vacancy: &Vacancy, line: &str) -> Result<Choice> {
    let number = line.parse().ok().or(line.is_empty().then_some(1));
    let numbered = number.and_then(|number: usize| vacancy.reserves.get(number.checked_sub(1)?));
    vacancy.choice(unit_meant(&vacancy.units, line)).or_else(|error| vacancy.choice(numbered.ok_or(error)?))
}
