//! Reads RON into [`Node`]s.
//!
//! Each level is read as borrowed raw values, because their addresses are the only positions
//! that the `ron` crate gives out.

use std::fmt;
use std::sync::Arc;

use ron::value::RawValue;
use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};
use unicode_normalization::char::is_combining_mark;

use super::node::{Entry, MAX_VALUES, Node, Value, too_many_values};
use crate::diagnostic::{Error, Located, Result, Source, Span};
use crate::text::typographic_hint;

const MAX_NESTING: usize = 32;

pub(crate) fn parse(source: &Arc<Source>) -> Result<Node> {
    // Every value comes after one of these, and counting them is far quicker than reading it.
    let mut starts = source.text.bytes().enumerate().filter(|(_, byte)| b",([{".contains(byte));
    if let Some((offset, _)) = starts.nth(MAX_VALUES) {
        return Err(too_many_values(&source.token_at(offset)));
    }
    // A line comment on the last line needs a line end after it.
    let source = &Source::with_provenance(source.name.clone(), format!("{}\n", source.text), source.provenance.clone());
    let options = ron::Options::default().with_recursion_limit(2 * MAX_NESTING);
    let document = || {
        let mut reader = ron::Deserializer::from_str_with_options(&source.text, &options)?;
        let raw = <&RawValue>::deserialize(&mut reader).map_err(|code| reader.span_error(code))?;
        reader.end().map_err(|code| reader.span_error(code))?;
        Ok(raw)
    };
    let raw = document().map_err(|error| syntax_error(&source.whole(), &error))?;
    node(source, raw)
}

fn span_of(source: &Arc<Source>, part: &str) -> Span {
    let start = part.as_ptr().addr() - source.text.as_ptr().addr();
    source.span(start..start + part.len())
}

fn node(source: &Arc<Source>, raw: &RawValue) -> Result<Node> {
    let text = raw.trim().get_ron();
    let span = span_of(source, text);
    let invalid = |error| syntax_error(&span, &error);
    let word_end = text.find(|c: char| !c.is_alphanumeric() && c != '_' && !is_combining_mark(c)).unwrap_or(text.len());
    let (word, rest) = text.split_at(word_end);
    let is_word = word.starts_with(|c: char| !c.is_ascii_digit());
    let value = match text.chars().next() {
        Some('[') => list(source, ron::from_str(text).map_err(invalid)?)?,
        Some('(') if let Some(items) = tuple_items(text) => list(source, items)?,
        Some('{') => return Node::record(span.clone(), None, map_entries(&span, text)?),
        _ if text.ends_with(['"', '#']) => Value::Text(ron::from_str(text).map_err(invalid)?),
        Some('\'') => Value::Text(ron::from_str::<char>(text).map_err(invalid)?.into()),
        _ if word == "Some" || text == "None" => match ron::from_str(text).map_err(invalid)? {
            Some(inner) => return node(source, inner),
            None => Value::Absent,
        },
        _ if text.ends_with(')') => {
            let entries = struct_entries(&span_of(source, rest), rest)?;
            return Node::record(span, is_word.then(|| word.to_owned()), entries);
        }
        _ if is_word && rest.is_empty() && !matches!(word, "NaN" | "inf") => Value::Text(word.to_owned()),
        _ => match number(text) {
            Some(number) if number.is_finite() => Value::Number(number),
            _ => return Err(span.error("this is not a finite number").help("write it like 12 or 0.5")),
        },
    };
    Ok(Node { span, value })
}

fn list(source: &Arc<Source>, items: Vec<&RawValue>) -> Result<Value> {
    items.into_iter().map(|item| node(source, item)).collect::<Result<_>>().map(Value::List)
}

/// Also in another base, as `0xFF`, or with its type, as `5u8`.
fn number(text: &str) -> Option<f64> {
    ron::from_str(text).ok().or_else(|| match ron::from_str(text) {
        Ok(ron::Value::Number(number)) => Some(number.into_f64()),
        _ => None,
    })
}

/// The items of `(a, b)`. `()` is a set of no fields.
fn tuple_items(text: &str) -> Option<Vec<&RawValue>> {
    struct Items;
    impl<'de> Visitor<'de> for Items {
        type Value = Vec<&'de RawValue>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("values with commas between")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self::Value, A::Error> {
            std::iter::from_fn(|| items.next_element().transpose()).collect()
        }
    }
    ron::Deserializer::from_str(text).ok()?.deserialize_tuple(0, Items).ok().filter(|items| !items.is_empty())
}

fn map_entries(span: &Span, text: &str) -> Result<Vec<Entry>> {
    let pairs: Vec<(&RawValue, &RawValue)> = read(span, text, |reader| reader.deserialize_map(Pairs::new()))?;
    let entry = |(key, value)| Ok((node(&span.source, key)?.name()?, node(&span.source, value)?));
    pairs.into_iter().map(entry).collect()
}

fn struct_entries(span: &Span, text: &str) -> Result<Vec<Entry>> {
    let pairs: Vec<(Field, &RawValue)> = read(span, text, |reader| reader.deserialize_struct("", &[], Pairs::new()))?;
    let source = &span.source;
    let mut searched = span.range.start;
    let mut entries = Vec::new();
    for (Field(key), raw) in pairs {
        // A field's name has no address, but it is the last such word before its value.
        let value = span_of(source, raw.get_ron()).range;
        let start = source.text[searched..value.start].rfind(&key).map_or(value.start, |found| searched + found);
        searched = value.end;
        entries.push((Located { value: key, span: source.token_at(start) }, node(source, raw)?));
    }
    Ok(entries)
}

fn read<'a, T>(
    span: &Span,
    text: &'a str,
    read: impl FnOnce(&mut ron::Deserializer<'a>) -> ron::Result<T>,
) -> Result<T> {
    let mut reader = ron::Deserializer::from_str(text).map_err(|error| syntax_error(span, &error))?;
    read(&mut reader).map_err(|code| syntax_error(span, &reader.span_error(code)))
}

/// Keeps every pair in order, repeated keys included.
struct Pairs<K>(Vec<K>);

impl<K> Pairs<K> {
    fn new() -> Self {
        Self(Vec::new())
    }
}

impl<'de, K: Deserialize<'de>> Visitor<'de> for Pairs<(K, &'de RawValue)> {
    type Value = Vec<(K, &'de RawValue)>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("fields, each as `name: value`")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self::Value, A::Error> {
        while let Some(pair) = map.next_entry()? {
            self.0.push(pair);
        }
        Ok(self.0)
    }
}

/// The name of a struct's field.
struct Field(String);

impl<'de> Deserialize<'de> for Field {
    fn deserialize<D: Deserializer<'de>>(reader: D) -> Result<Self, D::Error> {
        struct Identifier;
        impl Visitor<'_> for Identifier {
            type Value = Field;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a field's name")
            }

            fn visit_str<E>(self, name: &str) -> Result<Field, E> {
                Ok(Field(name.to_owned()))
            }
        }
        reader.deserialize_identifier(Identifier)
    }
}

/// Rewords an error from reading the text at `within`.
fn syntax_error(within: &Span, error: &ron::error::SpannedError) -> Error {
    use ron::Error as Code;
    let part = Source::new("", within.text());
    let offset_of = |position: ron::error::Position| within.range.start + part.offset(position.line, position.col);
    let text = &within.source.text;
    let unclosed = matches!(error.code, Code::ExpectedStringEnd | Code::UnclosedBlockComment);
    let suggests_raw_name = matches!(error.code, Code::SuggestRawIdentifier(_));
    let reached = offset_of(if unclosed { error.span.start } else { error.span.end });
    let (before, after) = text.split_at(reached);
    let ended = after.trim().is_empty();
    let missing_comma = matches!(error.code, Code::ExpectedComma) && !ended;
    // What is missing belongs after the last thing read, which may be lines above.
    let span = within.source.token_at(if ended { before.trim_end().len().saturating_sub(1) } else { reached });
    let line = span.whole_line();
    let (message, help) = match &error.code {
        _ if text.trim().is_empty() => ("the file is empty".into(), "fill it in, or delete it"),
        _ if let Some(hint) = typographic_hint(line.text()) => ("unexpected character".into(), hint),
        _ if after.starts_with('%') => ("a number cannot end in %".into(), "write a share: 0.5 for 50%"),
        _ if after.starts_with('#') => ("unexpected #".into(), "a comment starts with //"),
        _ if matches!(error.code, Code::ExpectedChar) => ("text in single quotes".into(), "use double quotes"),
        _ if suggests_raw_name && has_decimal_comma(line.text()) => {
            ("a number has a comma in it".into(), "write decimals with a point (21.5), and no thousands separators")
        }
        Code::SuggestRawIdentifier(name) => {
            (format!("`{name}` cannot be a field's name"), "a name has letters, digits and _, and starts with a letter")
        }
        Code::ExceededRecursionLimit => {
            (format!("brackets are nested more than {MAX_NESTING} deep"), "remove the extra brackets")
        }
        Code::ExpectedStringEnd => ("this text is never closed".into(), "add the closing \""),
        _ if ended => ("the file ends too early".into(), "close every ( [ and {"),
        _ if missing_comma => (
            "expected a comma or a closing bracket before this".into(),
            "put a comma between items, and : after a name",
        ),
        Code::TrailingCharacters => ("there is more text after the end".into(), "look for a bracket closed too early"),
        code => (lower_first(&code.to_string()), "write fields as (name: value, …) and text in double quotes"),
    };
    span.error(message).help(help)
}

fn has_decimal_comma(line: &str) -> bool {
    line.as_bytes().windows(3).any(|part| part[0].is_ascii_digit() && part[1] == b',' && part[2].is_ascii_digit())
}

fn lower_first(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
}
