//! Files, places in them, and the errors that point at those.

mod error;
mod files;
mod source;

pub(crate) use error::Problems;
pub use error::{Diagnostic, Error, Result};
pub(crate) use files::{MAX_FILE_BYTES, check_size, join_as_stored, read_bytes};
pub(crate) use source::{Located, Provenance, Source, Span, column_letters};
