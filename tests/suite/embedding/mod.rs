//! The library, as a game uses it.

mod duel;
pub mod saves;
mod stepping;
