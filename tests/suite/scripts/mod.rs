//! What scripts may do, and how their mistakes are found.

mod checks;
#[cfg(feature = "native")]
pub mod compiler;
#[cfg(all(feature = "cli", target_os = "linux"))]
mod hostile;
mod sandbox;
