//! Fixes for what people bring to Rhai from other languages.

/// Words that Rhai does not have, with what it has in their place.
const WORDS: [(&str, &str); 11] = [
    ("and", "write `&&`"),
    ("or", "write `||`"),
    ("not", "write `!`"),
    ("elif", "write `else if`"),
    ("elseif", "write `else if`"),
    ("then", "write `if condition { … }`"),
    ("var", "write `let`"),
    ("local", "write `let`"),
    ("function", "write `fn`"),
    ("def", "write `fn`"),
    ("match", "write `switch`"),
];

const SYMBOLS: [(&str, &str); 8] = [
    ("++", "write `+= 1`"),
    ("--", "write `-= 1`"),
    (" ? ", "write `if condition { a } else { b }`"),
    ("# ", "a comment starts with `//`"),
    ("%)", "write a share: 0.3 for 30%"),
    ("%;", "write a share: 0.3 for 30%"),
    ("===", "write `==`"),
    ("'", "text goes in double quotes"),
];

/// A fix for a line that did not parse, if it shows such a habit.
pub(crate) fn syntax_hint(line: &str) -> Option<&'static str> {
    let code: String = line.split("//").next().unwrap_or_default().split(['"', '`']).step_by(2).collect();
    // A word after a dot is a property, and may be anything.
    let has_word =
        |word: &str| code.split(|c: char| !c.is_alphanumeric() && !"_.".contains(c)).any(|found| found == word);
    let starts_with_point = code
        .as_bytes()
        .windows(3)
        .any(|part| b" (*=".contains(&part[0]) && part[1] == b'.' && part[2].is_ascii_digit());
    let is_bare_map =
        code.split_once('=').is_some_and(|(_, value)| value.trim_start().starts_with('{') && value.contains(':'));
    (WORDS
        .iter()
        .find(|(word, _)| has_word(word))
        .or(SYMBOLS.iter().find(|(symbol, _)| code.contains(symbol)))
        .map(|(_, fix)| *fix))
    .or(starts_with_point.then_some("write 0.5 for .5"))
    .or(is_bare_map.then_some("a map starts with `#{`"))
}

/// What to write in place of a function or a property that Rhai does not have.
pub(crate) fn name_hint(name: &str) -> Option<&'static str> {
    match name {
        "length" | "size" | "count" => Some("write `len()`"),
        "random" | "rand" | "rand_int" | "randint" | "rand_float" => {
            Some("the dice are `chance`, `roll`, `roll_best` and `uniform`")
        }
        "any" => Some("write `some`"),
        "every" => Some("write `all`"),
        "includes" | "has" | "contains_key" => Some("write `contains`"),
        "sorted" => Some("write `order`"),
        "first" | "last" => Some("write `list[0]` or `list[-1]`, or `get(0)` if the list may be empty"),
        "join" => Some("write list.reduce(|all, item| `${all} ${item}`, \"\")"),
        "println" | "echo" => Some("`say(…);` adds a line to the log"),
        _ => None,
    }
}
