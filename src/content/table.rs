//! Named rows of named fields, which later packs patch field by field. Names ignore case,
//! and how an accent is stored.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::node::{Name, Node, Value, given_twice, unknown};
use crate::diagnostic::{Error, Problems, Result};
use crate::text::{name_key, same_name};

/// Who set a value: a pack, by its place in the load order, or the scenario or command line.
pub(crate) type Layer = Option<usize>;

/// Items in the order of their first mention, under their first spelling.
///
/// A clone shares them until it is changed, so a variant of large rules costs only what it changes.
#[derive(Clone, Debug)]
pub(crate) struct Named<T> {
    items: Arc<Vec<(Name, T)>>,
    places: Arc<HashMap<String, usize>>,
    removed: Vec<(Name, String)>,
}

impl<T> Default for Named<T> {
    fn default() -> Self {
        Self { items: Arc::default(), places: Arc::default(), removed: Vec::new() }
    }
}

impl<T> Named<T> {
    pub fn place(&self, name: &str) -> Option<usize> {
        self.places.get(&name_key(name)).copied()
    }

    /// The place of a name that must exist.
    pub fn find(&self, noun: &str, name: &Name) -> Result<usize> {
        self.place(&name.value)
            .ok_or_else(|| self.removal(noun, name).unwrap_or_else(|| unknown(noun, name, self.names())))
    }

    /// Each name that a pack has removed and none has defined since, at its `None`, with that pack's name.
    pub fn removed(&self) -> &[(Name, String)] {
        &self.removed
    }

    /// The error for naming something that a pack has removed.
    pub fn removal(&self, noun: &str, name: &Name) -> Option<Error> {
        let (removed, pack) = self.removed.iter().find(|(removed, _)| same_name(&removed.value, &name.value))?;
        let error = name.span.error(format!("the {noun} `{}` was removed by the pack `{pack}`", name.value));
        Some(error.also(&removed.span, "removed here").help("leave it out, or define it afresh in a later pack"))
    }

    /// Takes over what was removed from the items that these were made from.
    pub fn note_removals<U>(&mut self, original: &Named<U>) {
        self.removed.clone_from(&original.removed);
    }

    pub fn get(&self, name: &str) -> Option<&T> {
        self.place(name).map(|place| &self.items[place].1)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.items.iter().map(|(name, _)| name.value.as_str())
    }

    /// Whether one is a clone of the other, and no item of either has been touched since.
    pub fn is_clone_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.items, &other.items)
    }
}

impl<T> Named<Named<T>> {
    /// The items, with their places, that have been touched since this was cloned from `old`. It has gained none.
    pub fn changed_from<'a>(&'a self, old: &'a Self) -> impl Iterator<Item = (usize, &'a (Name, Named<T>))> {
        let items = if self.is_clone_of(old) { &[] } else { &self.items[..] };
        items.iter().enumerate().filter(|(place, (_, item))| !item.is_clone_of(&old[*place].1))
    }
}

impl<T: Clone> Named<T> {
    pub fn remove(&mut self, names: &[Name], pack: &str) {
        let keys: HashSet<String> = names.iter().map(|name| name_key(&name.value)).collect();
        self.retain(|name| !keys.contains(&name_key(name)));
        self.removed.extend(names.iter().map(|name| (name.clone(), pack.to_owned())));
    }

    pub fn get_mut(&mut self, name: &str) -> Option<&mut T> {
        self.place(name).map(|place| &mut Arc::make_mut(&mut self.items)[place].1)
    }

    /// Returns the item that this one replaces.
    pub fn insert(&mut self, name: &Name, item: T) -> Option<T> {
        match self.get_mut(&name.value) {
            Some(old) => Some(std::mem::replace(old, item)),
            None => {
                self.removed.retain(|(removed, _)| !same_name(&removed.value, &name.value));
                Arc::make_mut(&mut self.places).insert(name_key(&name.value), self.items.len());
                Arc::make_mut(&mut self.items).push((name.clone(), item));
                None
            }
        }
    }

    /// Adds an item whose name must be new.
    pub fn add(&mut self, name: &Name, item: T) -> Result<()> {
        match self.place(&name.value) {
            Some(first) => Err(given_twice(name, &self.items[first].0.span)),
            None => {
                self.insert(name, item);
                Ok(())
            }
        }
    }

    pub fn entry(&mut self, name: &Name) -> &mut T
    where
        T: Default,
    {
        let place = self.place(&name.value).unwrap_or_else(|| {
            self.insert(name, T::default());
            self.items.len() - 1
        });
        &mut Arc::make_mut(&mut self.items)[place].1
    }

    pub fn retain(&mut self, keeps: impl Fn(&str) -> bool) {
        if !self.names().all(&keeps) {
            let Self { items, removed, .. } = std::mem::take(self);
            for (name, item) in Arc::unwrap_or_clone(items).into_iter().filter(|(name, _)| keeps(&name.value)) {
                self.insert(&name, item);
            }
            self.removed = removed;
        }
    }
}

impl<T> std::ops::Deref for Named<T> {
    type Target = [(Name, T)];

    fn deref(&self) -> &Self::Target {
        &self.items
    }
}

/// A value, with the key and the layer that last set it.
#[derive(Clone, Debug)]
pub(crate) struct Field {
    pub key: Name,
    pub node: Node,
    pub layer: Layer,
}

pub(crate) type Row = Named<Field>;
pub(crate) type Table = Named<Row>;

impl Row {
    /// A unit that is only `from` a template.
    pub fn from_template(name: &Name) -> Self {
        let mut row = Self::default();
        row.set_name("from", name);
        row
    }

    pub fn set_name(&mut self, key: &str, name: &Name) {
        let node = Node { span: name.span.clone(), value: Value::Text(name.value.clone()) };
        let key = node.located(key.to_owned());
        self.insert(&key.clone(), Field { key, node, layer: None });
    }

    pub fn read(record: &Node, layer: Layer) -> Result<Self> {
        let mut row = Self::default();
        for (key, node) in record.entries()? {
            row.add(key, Field { key: key.clone(), node: node.clone(), layer })?;
        }
        Ok(row)
    }

    pub fn fields(&self) -> impl Iterator<Item = &Field> {
        self.iter().map(|(_, field)| field)
    }

    /// Reads a field that may be left out.
    pub fn optional<T>(&self, key: &str, read: impl FnOnce(&Node) -> Result<T>) -> Result<Option<T>> {
        self.get(key).map(|field| read(&field.node)).transpose()
    }

    /// Lays `patch` over this row, and returns each field it replaces with its replacement.
    pub fn patch<'a>(&mut self, patch: &'a Self) -> Vec<(Field, &'a Field)> {
        patch.fields().filter_map(|field| Some((self.insert(&field.key, field.clone())?, field))).collect()
    }

    pub fn allow_only<'a>(&self, noun: &str, known: impl Iterator<Item = &'a str> + Clone) -> Result<()> {
        let is_known = |key: &str| known.clone().any(|name| same_name(name, key));
        let mut problems = Problems::default();
        for field in self.fields().filter(|field| !is_known(&field.key.value)) {
            problems.error(unknown(noun, &field.key, known.clone()));
        }
        problems.check()
    }
}

impl Table {
    pub fn read_rows(record: &Node, layer: Layer) -> Result<Self> {
        let mut table = Self::default();
        for (name, fields) in record.entries()? {
            table.add(name, Row::read(fields, layer)?)?;
        }
        Ok(table)
    }
}
