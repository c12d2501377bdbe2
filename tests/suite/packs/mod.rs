//! Loading packs and scenarios, however they were written.

mod bad_input;
#[cfg(feature = "cli")]
mod format_2;
pub mod formats;
mod in_memory;
mod layering;
#[cfg(all(feature = "cli", target_os = "linux"))]
mod limits;
mod mods;
#[cfg(feature = "cli")]
mod starting_hp;
mod untidy;
