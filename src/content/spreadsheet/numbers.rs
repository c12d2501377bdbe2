//! Numbers as cells write them: with either decimal mark, and as fractions, percentages or multipliers.

use unicode_normalization::UnicodeNormalization;

use super::grid::{Cell, Kind};
use crate::diagnostic::{Error, Result};

const TIMES: [char; 3] = ['x', 'X', '×'];
const PERCENT: [char; 2] = ['%', '％'];

/// How a file writes its numbers.
#[derive(Clone, Copy)]
pub(super) struct Notation {
    /// The decimal mark, if anything in the file shows it.
    mark: Option<char>,
    separator: Option<u8>,
}

/// Without the typeset minus, and the full-width forms that East Asian keyboards type. `1½` becomes `1 1/2`.
fn plain_digits(text: &str) -> String {
    let mut plain = String::new();
    for c in text.chars() {
        match c {
            '−' => plain.push('-'),
            '⁄' => plain.push('/'),
            '＋'..='９' => plain.extend(c.nfkd()),
            '¼'..='¾' | '⅐'..='⅞' => {
                plain.extend([' '].into_iter().chain(c.nfkd()).map(|c| if c == '⁄' { '/' } else { c }))
            }
            _ => plain.push(c),
        }
    }
    plain
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether the only mark in a number could as well be between thousands, as in `1,250`.
fn could_be_grouped(text: &str, mark: char) -> bool {
    text.trim_start_matches(['-', '+']).split_once(mark).is_some_and(|(whole, rest)| {
        whole.len() <= 3 && !whole.starts_with('0') && rest.len() == 3 && is_digits(whole) && is_digits(rest)
    })
}

/// The decimal mark that a number can only be using.
fn shown_mark(text: &str) -> Option<char> {
    let last =
        text.chars().rfind(|c| matches!(c, '.' | ',')).filter(|_| text.contains(|c: char| c.is_ascii_digit()))?;
    match text.matches(last).count() {
        1 => (!could_be_grouped(text, last)).then_some(last),
        _ => Some(if last == '.' { ',' } else { '.' }),
    }
}

/// `1/2` or `-1 1/2`. `01/02` and `1/2025` are dates.
fn fraction(text: &str) -> Option<f64> {
    let whole_number = |text: &str| {
        let is_plain = is_digits(text) && (text == "0" || !text.starts_with('0'));
        text.parse::<f64>().ok().filter(|_| is_plain)
    };
    let (sign, text) = text.strip_prefix('-').map_or((1.0, text), |rest| (-1.0, rest));
    let (above, below) = text.split_once('/')?;
    let (whole, above) = above.trim().rsplit_once(' ').unwrap_or(("0", above));
    let [whole, above, below] = [whole, above, below].map(|part| whole_number(part.trim()));
    let below = below.filter(|below| !(1900.0..2048.0).contains(below) || *below == 2000.0)?;
    Some(sign * (whole? * below + above?) / below)
}

impl Notation {
    pub fn of<'a>(separator: Option<u8>, cells: impl Iterator<Item = &'a Cell>) -> Result<Self> {
        let typed = cells.filter(|cell| matches!(cell.kind, Kind::Text | Kind::Quoted));
        let mut marks = typed.filter_map(|cell| Some((shown_mark(&plain_digits(&cell.text))?, cell)));
        let first = marks.next();
        if let Some((mark, first)) = first
            && let Some((_, other)) = marks.find(|(other, _)| *other != mark)
        {
            let error = other.span.error("this file has both decimal points and decimal commas");
            return Err(error.also(&first.span, "this one has the other").help("use one of them throughout"));
        }
        Ok(Self { mark: first.map(|(mark, _)| mark), separator })
    }

    /// Whether a cell is a number under either decimal mark.
    pub fn could_read(cell: &Cell) -> bool {
        cell.text.contains(char::is_numeric)
            && ['.', ','].into_iter().any(|mark| Self { mark: Some(mark), separator: None }.number(cell).is_ok())
    }

    pub fn number(&self, cell: &Cell) -> Result<f64> {
        cell.check()?;
        let number = match cell.kind {
            Kind::Number(number) => Some(number),
            _ => match plain_digits(cell.text.trim_matches(TIMES)).trim() {
                text if text.contains('/') => fraction(text),
                // Dividing by 100 would round twice.
                text if let Some(hundredths) = text.strip_suffix(PERCENT) => {
                    self.decimal(hundredths.trim_end(), cell)?.and_then(|number| format!("{number}e-2").parse().ok())
                }
                text => self.decimal(text, cell)?,
            },
        };
        number.filter(|number| number.is_finite()).ok_or_else(|| not_a_number(cell))
    }

    /// Gives an error if it could be either of two numbers, and nothing if it is none.
    fn decimal(&self, text: &str, cell: &Cell) -> Result<Option<f64>> {
        // Where commas are between the cells, a point is a decimal point.
        let usual = (self.separator == Some(b',') && !text.contains(',')).then_some('.');
        let mark = self.mark.or(usual).or_else(|| shown_mark(text));
        if let (None, Some(found)) = (mark, ['.', ','].into_iter().find(|&mark| could_be_grouped(text, mark))) {
            let (whole, fraction) = (text.replace(found, ""), text.replace(found, "."));
            let error = cell
                .span
                .error(format!("`{text}` could be {whole} or {fraction}, and no other number in the file shows which"));
            return Err(error.help(format!("write {whole} with no separator, or {text}0 with one more decimal")));
        }
        let (whole, fraction) = mark.and_then(|mark| text.split_once(mark)).unwrap_or((text, ""));
        let groups: Vec<&str> = whole.split(['.', ',', ' ', '\'', '’', '\u{A0}', '\u{202F}']).collect();
        let plain = if fraction.is_empty() { groups.concat() } else { format!("{}.{fraction}", groups.concat()) };
        Ok(plain.parse().ok().filter(|_| groups[1..].iter().all(|group| group.len() == 3)))
    }

    /// The text to put in place of a cell's `old` one, to read as `value`. A percentage or a multiplier stays one.
    ///
    /// With `shows_mark`, the number leaves no doubt of the file's decimal mark, which other cells may rest on.
    pub fn spell(&self, old: &str, value: f64, shows_mark: bool) -> String {
        let is_affix = |c: char| TIMES.contains(&c) || PERCENT.contains(&c) || c.is_whitespace();
        let prefix = &old[..old.len() - old.trim_start_matches(is_affix).len()];
        let mut suffix = &old[old.trim_end_matches(is_affix).len()..];
        let mut digits = value.to_string();
        if suffix.contains(PERCENT) {
            let shifted = |number: f64, by: i32| format!("{number}e{by}").parse().unwrap_or(f64::NAN);
            match shifted(value, 2) {
                hundredths if shifted(hundredths, -2) == value => digits = hundredths.to_string(),
                _ => suffix = "",
            }
        }
        if could_be_grouped(&digits, '.') {
            digits.push('0');
        } else if shows_mark && !digits.contains('.') {
            digits.push_str(".0");
        }
        // Semicolons are between the cells where commas are in the numbers.
        let mark = self.mark.unwrap_or(if self.separator == Some(b';') { ',' } else { '.' });
        format!("{prefix}{}{suffix}", digits.replace('.', mark.encode_utf8(&mut [0; 4])))
    }
}

pub(super) fn is_percentage(cell: &Cell) -> bool {
    cell.text.ends_with(PERCENT)
}

/// As `2-Jan` or `01/02/2025`.
fn looks_like_date(text: &str) -> bool {
    let parts: Vec<&str> = text.split(['/', '-', '.']).map(str::trim).collect();
    (2..=3).contains(&parts.len())
        && parts.iter().any(|part| is_digits(part))
        && parts.iter().all(|part| (1..=4).contains(&part.chars().count()) && *part != "0")
}

fn not_a_number(cell: &Cell) -> Error {
    let help = match &cell.text {
        text if text.starts_with(['=', '#']) => "save the values of formulas, and mend any that show an error",
        text if looks_like_date(text) => "write one number. If a spreadsheet turned 1/2 into a date, type 0.5 there",
        _ => "write a number, such as 12, 0.5, 1/2 or 50%, or nothing. Only type, moves, effects and from take names",
    };
    cell.span.error(format!("`{}` is not a number", cell.text.lines().next().unwrap_or_default())).help(help)
}
