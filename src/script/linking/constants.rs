//! The values declared outside functions, and which one each name means.

use std::collections::HashMap;
use std::sync::OnceLock;

use rhai::Dynamic;

use super::library::Library;
use crate::diagnostic::{Problems, Result, Span};
use crate::script::site::Site;

/// A declaration: its file, and its place among that file's.
type Place = (usize, usize);

pub(crate) struct Constants {
    /// Filled in order at load, because one may be worked out from those before it.
    values: Vec<Vec<OnceLock<Dynamic>>>,
    by_file: Vec<HashMap<String, usize>>,
    /// For each pack, the constants of the files at its top.
    by_pack: HashMap<usize, HashMap<String, Vec<Place>>>,
}

pub(crate) enum Found<'a> {
    Value(&'a Dynamic),
    /// Two other files of the pack declare it.
    Ambiguous(Site, Site),
    /// It is declared, but has no value.
    Failed,
    Missing,
}

impl Constants {
    pub(crate) fn declare(library: &Library, problems: &mut Problems) -> Self {
        let mut constants = Self { values: Vec::new(), by_file: Vec::new(), by_pack: HashMap::new() };
        for (number, file) in library.files.iter().enumerate() {
            let declarations = &file.script.top_level;
            let mut places = HashMap::new();
            for (index, declaration) in declarations.iter().enumerate() {
                let span = |index: usize| file.script.source.token_at(declarations[index].at);
                if let Some(first) = places.insert(declaration.name.clone(), index) {
                    let error = span(index).error(format!("`{}` is declared twice", declaration.name));
                    problems
                        .error(error.also(&span(first), "first declared here").help("remove or rename one of them"));
                }
                if declaration.is_const && file.hooks.is_none() {
                    let shared = constants.by_pack.entry(file.pack).or_default();
                    shared.entry(declaration.name.clone()).or_default().push((number, index));
                }
            }
            places.retain(|_, index| declarations[*index].is_const);
            constants.by_file.push(places);
            constants.values.push(declarations.iter().map(|_| OnceLock::new()).collect());
        }
        constants
    }

    pub(crate) fn define(&self, (file, index): Place, value: Dynamic) {
        self.values[file][index].get_or_init(|| value);
    }

    pub(crate) fn value(&self, (file, index): Place) -> Option<&Dynamic> {
        self.values[file][index].get()
    }

    /// The file's own constant, or else its pack's.
    pub(crate) fn find(&self, library: &Library, file: usize, name: &str) -> Found<'_> {
        let shared = || self.by_pack.get(&library.files[file].pack)?.get(name).map(Vec::as_slice);
        let site = |(file, index): Place| Site::new(file, library.files[file].script.top_level[index].at);
        let place = match self.by_file[file].get(name) {
            Some(&index) => (file, index),
            None => match shared() {
                Some(&[only]) => only,
                Some(&[first, second, ..]) => return Found::Ambiguous(site(first), site(second)),
                _ => return Found::Missing,
            },
        };
        self.value(place).map_or(Found::Failed, Found::Value)
    }

    pub(crate) fn names(&self, library: &Library, file: usize) -> impl Iterator<Item = &str> {
        let shared = self.by_pack.get(&library.files[file].pack).into_iter().flat_map(HashMap::keys);
        self.by_file[file].keys().chain(shared).map(String::as_str)
    }
}

/// A `const` or a `let` outside any function, for the game to read.
pub(crate) struct Declared<'a> {
    pub name: &'a str,
    pub is_const: bool,
    pub span: Span,
    pub(crate) value: &'a Dynamic,
}

impl Declared<'_> {
    pub fn number(&self) -> Result<f64> {
        finite(self.value)
            .ok_or_else(|| self.span.error(format!("`{}` must be a number", self.name)).help("write it like 2 or 0.5"))
    }

    pub fn flag(&self) -> Result<bool> {
        self.value.as_bool().map_err(|_| self.span.error(format!("`{}` must be true or false", self.name)))
    }

    pub fn text(&self) -> Result<String> {
        let error = |_| self.span.error(format!("`{}` must be text", self.name)).help("put it in double quotes");
        self.value.clone().into_string().map_err(error)
    }

    pub fn texts(&self) -> Result<Vec<String>> {
        let items = self.value.as_array_ref().ok();
        let texts = items.and_then(|items| items.iter().map(|item| item.clone().into_string().ok()).collect());
        texts.ok_or_else(|| {
            self.span.error(format!("`{}` must be a list of names", self.name)).help("write it like [\"a\", \"b\"]")
        })
    }

    /// The entries of a map of numbers.
    pub fn numbers(&self) -> Result<Vec<(String, f64)>> {
        let map = self.value.as_map_ref().ok();
        let entries =
            map.and_then(|map| map.iter().map(|(key, value)| Some((key.to_string(), finite(value)?))).collect());
        entries.ok_or_else(|| {
            self.span.error(format!("`{}` must be a map of numbers", self.name)).help("write it like #{ name: 1.5 }")
        })
    }
}

fn finite(value: &Dynamic) -> Option<f64> {
    value.as_float().or_else(|_| value.as_int().map(|int| int as f64)).ok().filter(|number| number.is_finite())
}
