//! The workbench: a page for designers, and the local server behind it. It uses only the library's public API.
//!
//! `server` lets a request in, `jobs` gives its question a thread, and `answers/` answers it from a `session`'s labs.
//! Every path goes through `project`. The page itself is in `page/`.

mod answers;
mod assets;
mod command;
mod jobs;
mod problem;
mod project;
mod server;
mod session;

pub(crate) use command::shell_word;
pub(crate) use problem::Problem;
pub(crate) use server::Server;

use std::sync::{Mutex, MutexGuard, PoisonError};

fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
