//! Runs Rhai scripts, interpreted or compiled. Knows no game: each hands it an [`Api`].
//!
//! Imports point down this list:
//!
//! - `program` is a rule set's scripts, joined to a game, and compiles that game's hot path with them.
//! - `native` turns the IR into machine code.
//! - `lower` infers types, finds mistakes and writes the IR.
//! - `interpreter` defines what a script means.
//! - `linking` says which definition each name means.
//! - `host` declares what scripts may call.
//! - `ir` is what both `lower` and `native` speak.
//! - `runtime` is what a running script needs, on either engine.
//! - `syntax` parses.

mod host;
mod interpreter;
mod ir;
pub(crate) mod limits;
mod linking;
mod lower;
#[cfg(feature = "native")]
#[expect(unsafe_code, reason = "runs generated machine code")]
mod native;
mod program;
mod runtime;
mod site;
mod syntax;
mod types;

pub(crate) use host::functions::{Binding, Body, Draw, Footprint, Form, Function, Returned, bind};
pub(crate) use host::own::Presence;
pub(crate) use interpreter::Trace;
pub(crate) use linking::entry::{Entry, EntryId};
pub(crate) use linking::library::{File, FunctionId, Library, Role};
pub use program::Engine;
pub(crate) use program::api::Api;
pub(crate) use program::machine::{Game, Machine};
pub(crate) use program::params::{check_property_name, read_params};
pub(crate) use program::specialised::Way;
pub(crate) use program::stage::{
    Emitter, Outcome, Shaped, Slot, Space, Stage, Symbol, Twin, Val, bind_staged, plain, slots,
};
pub(crate) use program::{Mode, Program};
pub(crate) use runtime::counts::Counts;
pub(crate) use runtime::memory::{Memory, list_word};
pub(crate) use runtime::numbered::Family;
pub(crate) use runtime::vocabulary::{Domain, Vocabulary};
pub(crate) use runtime::{Flow, Register, Stop};
pub(crate) use site::Site;
pub(crate) use syntax::parse::parse;
pub(crate) use types::{Datum, Hook, Kind, Maybe, NameArg, NameId, Text, Type, Word, word};
