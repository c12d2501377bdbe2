//! Packs that are read and bound once, for all the scenarios that share them.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::sync::Arc;

use super::{Loaded, Options, Subject};
use crate::battle::{BattlePlan, Rules};
use crate::content::{Content, PackQuery};
use crate::diagnostic::{Problems, Result};

/// How many lists of packs are kept. Scenarios that share one tend to lie together.
const KEPT_LISTS: usize = 16;

/// Loads scenarios as [`Loaded::new`] does. It does not notice a pack that changes after it is read.
pub(crate) struct Shelf {
    options: Options,
    /// The latest used first.
    lists: VecDeque<ShelvedList>,
}

struct ShelvedList {
    query: PackQuery,
    content: Arc<Content>,
    warnings: Problems,
    /// By their hashes: what the options' overrides make of it, which depends on the units that a scenario has.
    overridden: Vec<(String, Arc<Content>)>,
    /// The rules of those contents, with their warnings.
    bound: Vec<(Arc<Content>, Arc<Rules>, Problems)>,
}

impl ShelvedList {
    fn holds(&self, content: &Arc<Content>) -> bool {
        Arc::ptr_eq(&self.content, content) || self.overridden.iter().any(|(_, own)| Arc::ptr_eq(own, content))
    }

    fn share(&mut self, overridden: Content) -> Arc<Content> {
        let hash = overridden.fingerprint();
        let place = self.overridden.iter().position(|(own, _)| *own == hash).unwrap_or_else(|| {
            self.overridden.push((hash, Arc::new(overridden)));
            self.overridden.len() - 1
        });
        Arc::clone(&self.overridden[place].1)
    }
}

impl Shelf {
    pub fn new(options: &Options) -> Self {
        Self { options: options.clone(), lists: VecDeque::new() }
    }

    pub fn load(&mut self, mut subject: Subject) -> Result<Loaded> {
        let mut problems = Problems::default();
        let content = self.merge(&mut subject, &mut problems)?;
        let rules = self.bind(&content, subject.battle(), &mut problems)?;
        Loaded::from_parts(subject, content, rules, &self.options, problems)
    }

    /// What [`Subject::merge`] gives.
    pub(super) fn merge(&mut self, subject: &mut Subject, problems: &mut Problems) -> Result<Arc<Content>> {
        self.bring_forward(subject.packs(&self.options)?, problems)?;
        let list = &mut self.lists[0];
        let written = Arc::clone(&list.content);
        let mut content = Cow::Borrowed(&*written);
        subject.apply_own(&self.options, &mut content)?;
        // A value that the scenario sets is found at its line, which no other scenario's errors may quote.
        let is_its_own = matches!(content, Cow::Owned(_));
        subject.apply_given(&self.options, &mut content)?;
        Ok(match content {
            Cow::Borrowed(_) => Arc::clone(&written),
            Cow::Owned(content) if is_its_own => Arc::new(content),
            Cow::Owned(content) => list.share(content),
        })
    }

    fn bring_forward(&mut self, query: PackQuery, problems: &mut Problems) -> Result<()> {
        let place = self.lists.iter().position(|list| list.query == query);
        if let Some(list) = place.and_then(|place| self.lists.remove(place)) {
            problems.take_all(list.warnings.clone());
            self.lists.push_front(list);
            return Ok(());
        }
        let (content, warnings) = problems.recording(|problems| query.load(problems))?;
        self.lists.truncate(KEPT_LISTS - 1);
        let (content, overridden, bound) = (Arc::new(content), Vec::new(), Vec::new());
        self.lists.push_front(ShelvedList { query, content, warnings, overridden, bound });
        Ok(())
    }

    /// What [`Rules::load`] gives, for the content that was last merged.
    pub(super) fn bind(
        &mut self,
        content: &Arc<Content>,
        battle: &BattlePlan,
        problems: &mut Problems,
    ) -> Result<Arc<Rules>> {
        let mode = self.options.mode();
        let load = |problems: &mut Problems| Rules::load(content, battle, mode, problems).map(Arc::new);
        let Some(list) = self.lists.front_mut().filter(|list| list.holds(content) && battle.curve.is_none()) else {
            return load(problems);
        };
        if let Some((_, rules, warnings)) = list.bound.iter().find(|(own, ..)| Arc::ptr_eq(own, content)) {
            problems.take_all(warnings.clone());
            rules.check_line_up(battle, problems);
            return problems.check().map(|()| Arc::clone(rules));
        }
        let (rules, warnings) = problems.recording(load)?;
        list.bound.push((Arc::clone(content), Arc::clone(&rules), warnings));
        Ok(rules)
    }
}

impl std::fmt::Debug for Shelf {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Shelf").field(&self.options).finish()
    }
}
