//! The places in a script that Rhai's tree does not keep, taken from its tokens.

use std::sync::{Arc, Mutex, PoisonError};

use rhai::{AST, LexError, ParseError, Position, Token};

use super::parse::offset;
use super::parser::parser;
use crate::diagnostic::Source;
use crate::script::limits::MAX_NAME_COMPARISONS;

/// Follows the name of each function in the tree. Rhai would not let a closure capture a variable
/// of the same name, as it does in the text that the interpreter runs.
pub(crate) const FUNCTION_MARK: &str = "__tw_function";

pub(crate) const TOO_MANY_FUNCTIONS: &str =
    "a script this long with this many functions and closures would take too long to read";

/// A token, after its offset.
type Placed = (usize, Token);

pub(crate) struct Tokens(Vec<Placed>);

/// The tokens so far.
#[derive(Default)]
struct Seen {
    tokens: Vec<(Position, Token)>,
    functions: u64,
    /// Rhai compares each name with that of every function before it.
    comparisons: u64,
}

impl Seen {
    /// Gives the token that the parser is to see.
    fn add(&mut self, token: Token, position: Position) -> Token {
        let before = self.tokens.last().map(|(_, token)| token);
        let names_function = before == Some(&Token::Fn);
        let starts_value =
            matches!(before, Some(Token::LeftParen | Token::LeftBracket | Token::Comma | Token::Equals | Token::Colon));
        self.functions += u64::from(names_function || (starts_value && matches!(token, Token::Pipe | Token::Or)));
        self.comparisons += if matches!(token, Token::Identifier(_)) { self.functions } else { 0 };
        self.tokens.push((position, token.clone()));
        match token {
            _ if self.comparisons > MAX_NAME_COMPARISONS => {
                Token::LexError(Box::new(LexError::Runtime(TOO_MANY_FUNCTIONS.into())))
            }
            Token::Identifier(name) if names_function => {
                Token::Identifier(Box::new(format!("{name}{FUNCTION_MARK}").into()))
            }
            token => token,
        }
    }
}

pub(crate) fn compile(source: &Source) -> Result<(AST, Tokens), ParseError> {
    let seen = Arc::new(Mutex::new(Seen::default()));
    let (shared, mut engine) = (Arc::clone(&seen), parser());
    #[expect(deprecated, reason = "marked as volatile, and the version of Rhai is pinned")]
    engine.on_parse_token(move |token, position, _| {
        shared.lock().unwrap_or_else(PoisonError::into_inner).add(token, position)
    });
    let ast = engine.compile(&source.text)?;
    let tokens = std::mem::take(&mut seen.lock().unwrap_or_else(PoisonError::into_inner).tokens);
    // An empty piece of a string with `${…}` in it has no position, and the offsets must be in order.
    let placed = tokens.into_iter().scan(0, |last, (position, token)| {
        *last = offset(source, position).max(*last);
        Some((*last, token))
    });
    Ok((ast, Tokens(placed.collect())))
}

impl Tokens {
    fn split_at(&self, at: usize) -> (&[Placed], &[Placed]) {
        self.0.split_at(self.0.partition_point(|(offset, _)| *offset < at))
    }

    pub fn literals(&self) -> Vec<String> {
        let text = |(_, token): &Placed| match token {
            Token::StringConstant(text) | Token::InterpolatedString(text) => Some(text.to_string()),
            Token::CharConstant(character) => Some(character.to_string()),
            _ => None,
        };
        self.0.iter().filter_map(text).collect()
    }

    /// The offset of the name after the last `fn` before a place.
    pub fn function_name_before(&self, at: usize) -> Option<usize> {
        self.split_at(at).0.windows(2).rfind(|pair| pair[0].1 == Token::Fn).map(|pair| pair[1].0)
    }

    /// The offset of the token after the chain of that many links that starts at a variable.
    pub fn end_of_chain(&self, at: usize, links: usize) -> Option<usize> {
        let mut rest = self.split_at(at).1.get(1..)?;
        for _ in 0..links {
            rest = match rest {
                [(_, Token::Period | Token::Elvis), _, (_, Token::Unit), rest @ ..] => rest,
                [(_, Token::Period | Token::Elvis), _, (_, Token::LeftParen), ..] => after_brackets(&rest[2..])?,
                [(_, Token::Period | Token::Elvis), _, rest @ ..] => rest,
                [(_, Token::LeftBracket | Token::QuestionBracket), ..] => after_brackets(rest)?,
                _ => return None,
            };
        }
        rest.first().map(|(offset, _)| *offset)
    }

    /// The offset after the semicolon of the statement that a place is directly in, if it has one.
    pub fn end_of_statement(&self, at: usize) -> Option<usize> {
        let mut rest = self.split_at(at).1;
        loop {
            rest = match rest.first()? {
                (offset, Token::SemiColon) => return Some(offset + 1),
                (_, Token::Comma) => return None,
                _ => after_brackets(rest)?,
            };
        }
    }
}

/// What follows the first token and, if that opens a bracket, all up to its close.
fn after_brackets(tokens: &[Placed]) -> Option<&[Placed]> {
    let mut depth = 0usize;
    for (place, (_, token)) in tokens.iter().enumerate() {
        match token {
            Token::LeftParen | Token::LeftBracket | Token::QuestionBracket | Token::LeftBrace | Token::MapStart => {
                depth += 1
            }
            Token::RightParen | Token::RightBracket | Token::RightBrace => depth = depth.checked_sub(1)?,
            _ => {}
        }
        if depth == 0 {
            return Some(&tokens[place + 1..]);
        }
    }
    None
}
