//! Names such as "Wolf 2", which have numbers in the vocabulary without each being kept there.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, OnceLock};

/// Their numbers lie between those of other names and the words of text that scripts make.
const FIRST: u64 = 1 << 30;
const END: u64 = 1 << 31;

/// The numbered names of one base.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Family(u32);

#[derive(Debug)]
struct Run {
    base: Arc<str>,
    first: u64,
    most: usize,
    /// A shorter run of the same base, whose numbers stand.
    earlier: Option<Family>,
    /// Those that were names before the run began, and so have their numbers.
    written: BTreeMap<usize, u64>,
    /// All its names, each padded to the longest, once one is read.
    texts: OnceLock<String>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Numbered {
    runs: Vec<Arc<Run>>,
    by_base: HashMap<Arc<str>, Family>,
    /// The ordinary names that look numbered, by their base.
    written: HashMap<String, BTreeMap<usize, u64>>,
}

/// The base and the count of a name that is written as a numbered one would be.
fn parts(name: &str) -> Option<(&str, usize)> {
    let (base, digits) = name.rsplit_once(' ')?;
    let is_plain = digits == "0" || digits.starts_with(|first| matches!(first, '1'..='9'));
    Some((base, digits.parse().ok().filter(|_| is_plain)?))
}

impl Numbered {
    pub fn note_written(&mut self, name: &str, number: u64) {
        if let Some((base, count)) = parts(name) {
            self.written.entry(base.to_owned()).or_default().insert(count, number);
        }
    }

    pub fn add(&mut self, base: &str, most: usize) -> Family {
        let earlier = self.by_base.get(base).copied();
        if let Some(family) = earlier.filter(|family| self.runs[family.0 as usize].most >= most) {
            return family;
        }
        let first = self.runs.last().map_or(FIRST, |run| run.first + run.most as u64 + 1);
        debug_assert!(first + (most as u64) < END, "the game bounds its bases and their counts");
        let (family, base) = (Family(self.runs.len() as u32), Arc::<str>::from(base));
        let written = self.written.get(&*base).cloned().unwrap_or_default();
        self.by_base.insert(Arc::clone(&base), family);
        self.runs.push(Arc::new(Run { base, first, most, earlier, written, texts: OnceLock::new() }));
        family
    }

    pub fn member(&self, family: Family, count: usize) -> u64 {
        let run = &self.runs[family.0 as usize];
        let count = count.min(run.most);
        match run.earlier.filter(|earlier| count <= self.runs[earlier.0 as usize].most) {
            Some(earlier) => self.member(earlier, count),
            None => run.written.get(&count).copied().unwrap_or(run.first + count as u64),
        }
    }

    pub fn number(&self, name: &str) -> Option<u64> {
        let (base, count) = parts(name)?;
        let family = *self.by_base.get(base)?;
        (count <= self.runs[family.0 as usize].most).then(|| self.member(family, count))
    }

    pub fn name(&self, number: u64) -> &str {
        let Run { base, first, most, texts, .. } =
            &*self.runs[self.runs.partition_point(|run| run.first <= number) - 1];
        let digits = most.checked_ilog10().unwrap_or(0) as usize + 1;
        let texts = texts.get_or_init(|| (0..=*most).map(|count| format!("{base} {count:<digits$}")).collect());
        let width = base.len() + 1 + digits;
        texts[(number - first) as usize * width..][..width].trim_end()
    }
}
