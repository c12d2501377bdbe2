//! Runs Rhai scripts, interpreted or compiled. Knows no game: each hands it an [`Api`].

mod api;
mod compare;
mod constants;
mod habits;
mod heap;
mod interpreter;
mod ir;
mod library;
pub(crate) mod limits;
mod lower;
mod machine;
mod maths;
mod messages;
mod methods;
#[cfg(feature = "native")]
#[expect(unsafe_code, reason = "runs generated machine code")]
mod native;
mod params;
mod parse;
mod program;
mod reach;
mod rolls;
mod runtime;
mod sorter;
mod syntax;
mod tokens;
mod tree;
mod vocabulary;

pub(crate) use api::{
    Api, Binding, Body, Draw, Footprint, Form, Function, Hook, Kind, Returned, Text, Type, Word, bind, word,
};
pub(crate) use interpreter::Trace;
pub(crate) use library::{File, FunctionId, Library};
pub(crate) use machine::{Game, Machine};
pub(crate) use params::{check_property_name, read_params};
pub(crate) use parse::parse;
pub use program::Engine;
pub(crate) use program::{Entry, EntryId, Mode, Program};
pub(crate) use runtime::{Flow, Memory, Site, Stop, list_word};
pub(crate) use vocabulary::{Domain, Vocabulary};

/// Runs something that recurses over a script, whatever the stack of the calling thread.
fn with_stack<T>(run: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(6 << 20, 32 << 20, run)
}
