//! Who chooses for a team.

use std::fmt;
use std::str::FromStr;

use indexmap::IndexMap;

use crate::content::node::{Name, Node, place_among, unknown};
use crate::diagnostic::{Error, Located, Result, Source, Span};
use crate::text::{count, name_key, same_name};

const KINDS: [&str; 4] = ["script", "random", "search", "optimal"];
const MAX_PLAYOUTS: u64 = 100_000_000;
/// Stands for every team.
const EVERY_TEAM: &str = "*";

/// A way of choosing moves, targets and replacements. It can be parsed from the text that it displays as.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Player {
    /// By the pack's formulas.
    #[default]
    Script,
    /// Evenly among usable moves, and then among that move's targets.
    Random,
    /// By looking ahead, with a budget of simulated turns for each choice.
    Search,
    /// The same, with so many playouts for each choice.
    SearchWith(u64),
    /// The best reply to the other teams. Only exact odds can work it out.
    Optimal,
}

impl Player {
    pub(crate) fn searches(self) -> bool {
        matches!(self, Self::Search | Self::SearchWith(_))
    }

    pub(crate) fn parse(text: &str, place: &Span) -> Result<Self> {
        let (kind, playouts) = text.split_once(':').map_or((text, None), |(kind, rest)| (kind, Some(rest)));
        let player = match name_key(kind.trim()).as_str() {
            "script" => Self::Script,
            "random" => Self::Random,
            "search" => Self::Search,
            "optimal" => Self::Optimal,
            _ => {
                return Err(unknown(
                    "kind of player",
                    &Located { value: kind.trim().into(), span: place.clone() },
                    KINDS,
                ));
            }
        };
        match playouts.map(|playouts| playouts.trim().replace('_', "").parse()) {
            None => Ok(player),
            Some(_) if player != Self::Search => {
                Err(place.error("only `search` takes a number of playouts").help(format!("write `{player}`")))
            }
            Some(Ok(playouts @ 1..=MAX_PLAYOUTS)) => Ok(Self::SearchWith(playouts)),
            Some(_) => {
                let message = format!("the playouts must be a whole number from 1 to {}", count(MAX_PLAYOUTS));
                Err(place.error(message).help("write it like search:200"))
            }
        }
    }
}

impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Script => f.write_str("script"),
            Self::Random => f.write_str("random"),
            Self::Search => f.write_str("search"),
            Self::SearchWith(playouts) => write!(f, "search:{playouts}"),
            Self::Optimal => f.write_str("optimal"),
        }
    }
}

impl FromStr for Player {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text, &Source::new("--player", text).whole())
    }
}

/// A team and its [`Player`]. It can be parsed from `TEAM=KIND`, and the team `*` is all of them.
#[derive(Clone, Debug)]
pub struct TeamPlayer {
    pub(crate) team: Name,
    pub(crate) player: Player,
}

impl TeamPlayer {
    /// A unit with no team goes by its own name.
    pub fn new(team: &str, player: Player) -> Self {
        let span = Source::new("--player", format!("{team}={player}").as_str()).whole();
        let player = if player == Player::SearchWith(0) { Player::SearchWith(1) } else { player };
        Self { team: Located { value: team.to_owned(), span }, player }
    }

    pub(crate) fn read(node: &Node) -> Result<Self> {
        let wrong = |_| node.span.error("expected TEAM=KIND").help("write it like `players: [\"Red=search\"]`");
        Self::parse(&node.text().map_err(wrong)?.value, &node.span)
    }

    fn parse(text: &str, place: &Span) -> Result<Self> {
        let shapeless =
            || place.error("expected TEAM=KIND").help("write it like Red=search, or *=random for every team");
        let (team, kind) = text.rsplit_once('=').filter(|(team, _)| !team.trim().is_empty()).ok_or_else(shapeless)?;
        if team.split(',').any(|part| part.rsplit_once('=').is_some_and(|(_, kind)| Player::parse(kind, place).is_ok()))
        {
            return Err(place.error("this gives several players at once").help("give each by itself"));
        }
        Ok(Self {
            team: Located { value: team.trim().into(), span: place.clone() },
            player: Player::parse(kind, place)?,
        })
    }

    pub(crate) fn is_for(&self, team: &str) -> bool {
        self.team.value == EVERY_TEAM || same_name(&self.team.value, team)
    }

    pub(crate) fn check<'a>(&self, teams: impl Iterator<Item = &'a str> + Clone) -> Result<()> {
        if self.team.value == EVERY_TEAM { Ok(()) } else { place_among("team", &self.team, teams).map(drop) }
    }

    /// For a result: each of these by its team, in the order in which they count.
    pub(crate) fn describe(given: &[Self]) -> IndexMap<String, String> {
        let mut players = IndexMap::new();
        for own in given {
            players.retain(|team: &String, _| !own.is_for(team));
            players.insert(own.team.value.clone(), own.player.to_string());
        }
        players
    }
}

impl fmt::Display for TeamPlayer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.team.value, self.player)
    }
}

impl FromStr for TeamPlayer {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text, &Source::new("--player", text).whole())
    }
}
