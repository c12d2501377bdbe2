//! A file's text becomes a tree of our own.

mod from_rhai;
pub(super) mod other_languages;
pub(super) mod parse;
pub(super) mod parser;
mod tokens;
pub(super) mod tree;
