//! What a studio relies on: embedding, stored formats, and files as people really save them.

mod embedding;
mod saves;
