//! The loop that `play` runs for either game: show it, read a line, and follow any saved edit.

use std::io::{IsTerminal, Write, stdin};
use std::path::Path;
use std::sync::mpsc;

use super::output::{self, Done, Failure};
use super::stand_ins::OwnPacks;
use super::watch::POLL_INTERVAL;
use crate::scenario::watch::Watch;
use crate::{Error, Result};

/// A game in progress, which can be replayed under new rules.
pub(super) trait Playable {
    type Rules;

    fn load(&self) -> Result<Self::Rules>;
    /// Replays the moves so far.
    fn adopt(&mut self, rules: Self::Rules) -> Done;
    /// Prints what is new, and what there is to choose from.
    fn show(&mut self) -> Done;
    fn is_waiting(&self) -> bool;
    /// Gives whether to go on.
    fn obey(&mut self, line: &str) -> Result<bool>;
}

pub(super) fn is_person() -> bool {
    stdin().is_terminal()
}

/// Goes on to the end of the input or, unless there are files to `watch`, of the game. Once
/// nothing reads the log, it goes on only if the game `will_be_saved`.
pub(super) fn converse(game: &mut impl Playable, watch: Option<Watch>, help: &str, will_be_saved: bool) -> Done {
    if is_person() {
        output::message(&format!("{help}\n"));
    }
    let (lines, mut watch) = (read_lines(), watch.map(|watch| (OwnPacks::of(&watch), watch)));
    prompt(game)?;
    for number in 1.. {
        if (!game.is_waiting() && watch.is_none()) || (output::is_unread() && !will_be_saved) {
            break;
        }
        let Some(line) = next_line(game, &lines, watch.as_mut())? else { break };
        match game.obey(line.trim()) {
            Ok(true) => {}
            Ok(false) => break,
            Err(error) if is_person() => output::diagnostics(error.diagnostics()),
            Err(error) => return Err(error.note(format!("in line {number} of the input")).into()),
        }
        prompt(game)?;
    }
    Ok(())
}

fn prompt(game: &mut impl Playable) -> Done {
    game.show()?;
    if is_person() {
        // With stderr gone, the game can still be played from its log.
        let _ = write!(anstream::stderr(), "> ");
    }
    Ok(())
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

fn next_line(
    game: &mut impl Playable,
    lines: &mpsc::Receiver<String>,
    mut watch: Option<&mut (OwnPacks, Watch)>,
) -> Result<Option<String>, Failure> {
    loop {
        match lines.recv_timeout(POLL_INTERVAL) {
            Err(mpsc::RecvTimeoutError::Timeout) => {}
            line => return Ok(line.ok()),
        }
        if let Some((own_packs, watch)) = &mut watch
            && let Some(change) = watch.change()
        {
            match change.and_then(|()| game.load()) {
                _ if watch.is_stale() => continue,
                Ok(rules) => game.adopt(rules)?,
                Err(error) => {
                    output::diagnostics(error.diagnostics());
                    output::message("The game goes on under the last rules that worked.");
                }
            }
            output::diagnostics(&own_packs.stand_ins(watch));
            prompt(game)?;
        }
    }
}

/// Says that a game was saved, or else that what was saved does not replay it.
pub(super) fn confirm_save(file: &Path, replays: bool) -> Result<()> {
    if !replays {
        let error = Error::new(format!("{} is saved, but does not replay this game from where it is", file.display()));
        return Err(error.help("move it beside the scenario that you played, so that it finds the same packs"));
    }
    output::message(&format!("Saved {}.", crate::text::printable(&file.display().to_string())));
    Ok(())
}
