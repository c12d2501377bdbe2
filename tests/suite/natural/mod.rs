//! Rhai as people write it: closures, arrays, maps, text and `()`.

mod card_game;
mod findings;
mod limits;
#[cfg(feature = "cli")]
mod listings;
mod party_game;
mod reach;
mod values;
