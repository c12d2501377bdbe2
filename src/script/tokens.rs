//! The places in a script that Rhai's tree does not keep, taken from its tokens.

use std::sync::{Arc, Mutex};

use rhai::{AST, ParseError, Token};

use super::interpreter::sandbox;
use super::parse::offset;
use crate::source::Source;

/// A token, after its offset.
type Placed = (usize, Token);

pub(super) struct Tokens(Vec<Placed>);

pub(super) fn compile(source: &Source) -> Result<(AST, Tokens), ParseError> {
    let tokens = Arc::new(Mutex::new(Vec::new()));
    let seen = Arc::clone(&tokens);
    let mut engine = sandbox::parser();
    #[expect(deprecated, reason = "marked as volatile, and the version of Rhai is pinned")]
    engine.on_parse_token(move |token, position, _| {
        seen.lock().iter_mut().for_each(|tokens| tokens.push((position, token.clone())));
        token
    });
    let ast = engine.compile(&source.text)?;
    let tokens = tokens
        .lock()
        .map(|mut tokens| tokens.drain(..).map(|(position, token)| (offset(source, position), token)).collect());
    Ok((ast, Tokens(tokens.unwrap_or_default())))
}

impl Tokens {
    fn split_at(&self, at: usize) -> (&[Placed], &[Placed]) {
        self.0.split_at(self.0.partition_point(|(offset, _)| *offset < at))
    }

    /// The offset of the name after the last `fn` before a place.
    pub fn function_name_before(&self, at: usize) -> Option<usize> {
        self.split_at(at).0.windows(2).rfind(|pair| pair[0].1 == Token::Fn).map(|pair| pair[1].0)
    }

    /// The offset after the semicolon of the statement that a place is directly in, if it has one.
    pub fn end_of_statement(&self, at: usize) -> Option<usize> {
        let mut depth = 0usize;
        for (offset, token) in self.split_at(at).1 {
            match token {
                Token::LeftParen | Token::LeftBracket | Token::QuestionBracket | Token::LeftBrace | Token::MapStart => {
                    depth += 1
                }
                Token::RightParen | Token::RightBracket | Token::RightBrace => depth = depth.checked_sub(1)?,
                Token::SemiColon if depth == 0 => return Some(offset + 1),
                Token::Comma if depth == 0 => return None,
                _ => {}
            }
        }
        None
    }
}
