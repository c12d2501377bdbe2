//! What a studio relies on: embedding, stored formats, and files as people really save them.

mod embedding;
mod formats;
#[cfg(all(feature = "cli", target_os = "linux"))]
mod limits;
#[cfg(all(feature = "cli", target_os = "linux"))]
mod output;
mod saves;
mod untidy;
