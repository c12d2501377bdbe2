//! `turnwright play`

use std::io::{IsTerminal, Write, stdin};
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};

use clap::Args;

use super::output::{self, Done, Failure, refuse_existing};
use super::scenario::ScenarioFlags;
use super::watch::POLL_INTERVAL;
use crate::battle::{Choice, Encounter, Played, Prompt, Standing};
use crate::content::node::unknown;
use crate::reload::Watch;
use crate::report::{Narrator, board, render, unit_label};
use crate::scenario::{Loaded, argument};
use crate::text::{plural, printable, same_name, suggest};
use crate::{BattleScenario, Error, Event, Result};

const HELP: &str = "Type a move and, if you like, a target: by name, or as in `1 b`. Enter alone takes the first move.\nAlso: undo, save FILE, quit.";

/// Take one side of a battle, choosing at the keyboard or from a pipe
#[derive(Args)]
#[command(after_help = "Example: turnwright play creatures --save scenarios/my_game.ron")]
pub(super) struct Play {
    /// The team to play [default: the first]
    #[arg(long, value_name = "NAME")]
    team: Option<String>,
    /// At the end, save the game as a scenario that replays it
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    #[command(flatten)]
    scenario: ScenarioFlags,
}

/// One version of the rules, with the player's team in it.
struct Version {
    loaded: Loaded,
    encounter: Arc<Encounter>,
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
        let is_person = stdin().is_terminal();
        let mut watch = (is_person || self.scenario.watches()).then(|| self.scenario.watch());
        let version = self.load()?;
        let played = version.play(&[]);
        let mut game = Game { flags: self, version, choices: Vec::new(), played, shown: Vec::new() };
        if is_person {
            output::message(&format!("{HELP}\n"));
        }
        let lines = read_lines();
        game.show()?;
        for number in 1.. {
            if !matches!(game.played.standing, Standing::Choosing(_)) && watch.is_none() {
                break;
            }
            let Some(line) = game.next_line(&lines, watch.as_mut())? else { break };
            match game.obey(line.trim()) {
                Ok(true) => {}
                Ok(false) => break,
                Err(error) if is_person => output::diagnostics(error.diagnostics()),
                Err(error) => return Err(error.note(format!("in line {number} of the input")).into()),
            }
            game.show()?;
        }
        self.save.as_deref().map_or(Ok(()), |file| game.save(file))?;
        match game.played.standing {
            Standing::Choosing(_) => output::message(&format!(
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
        let encounter = loaded.encounter()?;
        output::diagnostics(&std::mem::take(&mut loaded.problems).into_warnings());
        let find = |name: &String| {
            let place = encounter.team_names().position(|team| same_name(team, name));
            place.ok_or_else(|| unknown("team", &argument("--team", name), encounter.team_names()))
        };
        let team = self.team.as_ref().map_or(Ok(0), find)?;
        Ok(Version { loaded, encounter, team })
    }
}

impl Version {
    fn play(&self, choices: &[Choice]) -> Played {
        self.encounter.play(self.loaded.seed(), self.team, choices)
    }
}

/// On a thread of its own, so that a save can be noticed while a line is being typed.
fn read_lines() -> mpsc::Receiver<String> {
    let (sender, lines) = mpsc::sync_channel(1);
    std::thread::spawn(move || {
        let mut lines = std::io::BufRead::split(stdin().lock(), b'\n').map_while(std::io::Result::ok);
        lines.try_for_each(|line| sender.send(String::from_utf8_lossy(&line).trim_start_matches('\u{FEFF}').to_owned()))
    });
    lines
}

impl Game<'_> {
    fn next_line(
        &mut self,
        lines: &mpsc::Receiver<String>,
        mut watch: Option<&mut Watch>,
    ) -> Result<Option<String>, Failure> {
        loop {
            match lines.recv_timeout(POLL_INTERVAL) {
                Err(mpsc::RecvTimeoutError::Timeout) => {}
                line => return Ok(line.ok()),
            }
            if let Some(watch) = &mut watch
                && let Some(change) = watch.change()
            {
                let version = change.and_then(|()| self.flags.load());
                if !watch.is_stale() {
                    self.reload(version)?;
                }
            }
        }
    }

    fn reload(&mut self, version: Result<Version>) -> Done {
        match version {
            Ok(version) => self.version = version,
            Err(error) => {
                output::diagnostics(error.diagnostics());
                output::message("The game goes on under the last rules that worked.");
                return self.show();
            }
        }
        self.played = self.version.play(&self.choices);
        let (made, used) = (plural(self.choices.len() as u64, "choice"), self.played.used.len());
        self.shown.clear();
        output::message(&format!("\n\nThe rules have changed. Replaying {made}:\n"));
        self.show_log()?;
        if used < self.choices.len() {
            output::message(&format!("\nThe fight no longer gets that far: it uses {used} of your {made}."));
        }
        self.show()
    }

    /// Prints what has not been printed, or the whole log if the past has changed.
    fn show_log(&mut self) -> Done {
        let events = &self.played.events;
        let known = if events.starts_with(&self.shown) { self.shown.len() } else { 0 };
        let (mut narrator, mut text) = (Narrator::default(), String::new());
        for (place, event) in events.iter().enumerate() {
            let lines = narrator.tell(event);
            if place >= known {
                text += &if self.flags.scenario.json {
                    output::json_line(event)?
                } else {
                    render(&lines, output::is_coloured())
                };
            }
        }
        self.shown.clone_from(events);
        output::print(&text)
    }

    fn show(&mut self) -> Done {
        self.show_log()?;
        match &self.played.standing {
            Standing::Choosing(prompt) => output::message(render(&board(prompt), true).trim_end()),
            Standing::Failed(error) => output::diagnostics(error.diagnostics()),
            Standing::Over if stdin().is_terminal() => {
                output::message("\nEdit the rules to replay it, or: undo, save FILE, quit.")
            }
            Standing::Over => {}
        }
        if stdin().is_terminal() {
            write!(anstream::stderr(), "> ")?;
        }
        Ok(())
    }

    /// Gives whether to go on.
    fn obey(&mut self, line: &str) -> Result<bool> {
        let chosen = match &self.played.standing {
            Standing::Choosing(prompt) => choice(prompt, line),
            _ => Err(Error::new("the battle is over").help("type undo, save FILE or quit")),
        };
        let mut choices = self.played.used.clone();
        match (chosen, line.split_once(' ').unwrap_or((line, ""))) {
            (Ok(choice), _) => choices.push(choice),
            (_, ("undo", "")) => drop(choices.pop()),
            (_, ("quit" | "q" | "", "")) => return Ok(false),
            (_, ("save", file)) if !file.is_empty() => return self.save(Path::new(file.trim())).map(|()| true),
            (_, ("help" | "?" | "save", "")) => {
                output::message(HELP);
                return Ok(true);
            }
            (Err(error), _) => return Err(error),
        }
        (self.played, self.choices) = (self.version.play(&choices), choices);
        Ok(true)
    }

    /// Writes the scenario, and then proves that it replays the game.
    fn save(&self, file: &Path) -> Result<()> {
        refuse_existing(file)?;
        let options = self.flags.scenario.options();
        output::write_atomically(file, &self.version.loaded.with_choices(&self.played.used, &options))?;
        let plain = crate::Options { rules: options.rules, ..crate::Options::default() };
        let replayed =
            BattleScenario::load(file, &plain).map(|saved| saved.replay(1).map_while(Result::ok).collect::<Vec<_>>());
        if !replayed.is_ok_and(|events| events.starts_with(&self.played.events)) {
            let error =
                Error::new(format!("{} is saved, but does not replay this game from where it is", file.display()));
            return Err(error.help("move it beside the scenario that you played, so that it finds the same packs"));
        }
        output::message(&format!("Saved {}.", printable(&file.display().to_string())));
        Ok(())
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
        return Err(Error::new(format!("{} has no move `{word}`", prompt.unit))
            .help(suggest(word, prompt.moves.iter().map(|used| used.name.as_str()))));
    };
    let mut choice = Choice { unit: prompt.unit.clone(), used: used.name.clone(), target: None };
    if !target.is_empty() {
        // A name as it is written comes first, because a unit may be called `B` and be labelled `a`.
        let labelled =
            || prompt.units.iter().enumerate().find(|(place, _)| unit_label(*place) == target).map(|(_, unit)| unit);
        let named = |is_same: fn(&str, &str) -> bool| prompt.units.iter().find(|unit| is_same(&unit.name, target));
        let unknown = || {
            Error::new(format!("there is no unit `{target}`"))
                .help(suggest(target, prompt.units.iter().map(|unit| unit.name.as_str())))
        };
        let unit = named(|a, b| a == b).or_else(labelled).or_else(|| named(same_name)).ok_or_else(unknown)?;
        if !unit.is_on_field && !used.has_script {
            return Err(Error::new(format!("{} is not on the field", unit.name)).help("choose another target"));
        }
        choice.target = Some(unit.name.clone());
    }
    Ok(choice)
}
