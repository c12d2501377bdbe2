//! From a scenario or a pack to its rules, with every mistake on the way.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::variants::apply_all;
use super::{BattleScenario, Options, locate, plan};
use crate::battle::{BattlePlan, PreparedBattle, Rules, TeamSpec};
use crate::content::node::Name;
use crate::content::{Content, Hasher, MANIFEST, PackQuery, SearchPath, ron};
use crate::diagnostic::{Located, Problems, Result, Source};

/// A name that was given on the command line, after `flag`.
pub(crate) fn argument(flag: &str, name: &str) -> Name {
    Located { value: name.to_owned(), span: Source::new(flag, name).whole() }
}

/// What to load: a scenario, or a pack as if it were a scenario with no units.
#[derive(Clone)]
pub(crate) struct Subject {
    pub(super) written: plan::Written,
    /// The name of its file, or of the pack.
    pub file: String,
    /// The folder from which to look for the nearest `rules/`.
    pub near: Option<PathBuf>,
    /// The folder that holds the pack, if it was given by its path.
    home: Option<PathBuf>,
}

impl Subject {
    pub fn scenario(source: &Arc<Source>, near: Option<PathBuf>) -> Result<Self> {
        Ok(Self { written: plan::read(&ron::parse(source)?)?, file: source.name.clone(), near, home: None })
    }

    /// A battle, by its path or its name.
    pub fn read(path: &Path) -> Result<Self> {
        let (source, near) = locate::read(path)?;
        let subject = Self::scenario(&source, Some(near))?;
        subject.refuse_words().map(|()| subject)
    }

    pub(super) fn refuse_words(&self) -> Result<()> {
        let Some(words) = &self.written.words else { return Ok(()) };
        let error = words.document.span.error("this is a word game, not a battle");
        Err(error.help("word games have `run`, `sim`, `play`, `solve`, `check` and `test`"))
    }

    pub fn pack(name: &str, near: Option<PathBuf>) -> Self {
        Self { written: plan::Written::of_packs(vec![argument("pack", name)]), file: name.to_owned(), near, home: None }
    }

    pub fn pack_at(folder: &Path) -> Self {
        let full = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
        let named = if folder.file_name().is_some() { folder } else { &full };
        let home = named.parent().map(|home| if home.as_os_str().is_empty() { ".".into() } else { home.to_owned() });
        Self { home: home.clone(), ..Self::pack(&named.file_name().unwrap_or_default().to_string_lossy(), home) }
    }

    /// A pack's folder, a scenario's file, a scenario's name, or else a pack's name.
    pub fn find(path: &Path) -> Result<Self> {
        if path.join(MANIFEST).is_file() {
            return Ok(Self::pack_at(path));
        }
        match locate::read(path) {
            Ok((source, near)) => Self::scenario(&source, Some(near)),
            Err(_) if let Some(name) = locate::bare_name(path) => Ok(Self::pack(name, Some(PathBuf::new()))),
            Err(error) => Err(error),
        }
    }

    pub fn battle(&self) -> &BattlePlan {
        &self.written.battle
    }

    pub fn battle_mut(&mut self) -> &mut BattlePlan {
        &mut self.written.battle
    }

    pub fn study(&self) -> Option<&super::Study> {
        self.written.study.as_ref()
    }

    /// Merges the packs and the mods, and applies the overrides to them or to the battle's units.
    pub(super) fn merge(&mut self, options: &Options, problems: &mut Problems) -> Result<Content> {
        let mut content = Cow::Owned(self.packs(options)?.load(problems)?);
        self.apply_own(options, &mut content)?;
        self.apply_given(options, &mut content)?;
        Ok(content.into_owned())
    }

    pub(super) fn packs(&self, options: &Options) -> Result<PackQuery> {
        let mods = options.mods.iter().map(|name| argument("--mod", name));
        let names = self.written.packs.iter().cloned().chain(mods).collect();
        let folders: Vec<PathBuf> = self.home.iter().chain(&options.rules).cloned().collect();
        Ok(PackQuery { names, search: SearchPath::new(&folders, &options.packs, self.near.as_deref())? })
    }

    /// Seats the players, and applies the scenario's own overrides.
    pub(super) fn apply_own(&mut self, options: &Options, content: &mut Cow<'_, Content>) -> Result<()> {
        let battle = &mut self.written.battle;
        battle.players.extend_from_slice(&options.players);
        // In a round robin a template is a team.
        let teams = battle.teams.iter().map(|team| team.name.value.as_str());
        let mut players = battle.players.iter().filter(|given| content.units.get(&given.team.value).is_none());
        players.try_for_each(|given| given.check(teams.clone()))?;
        apply_all(&self.written.overrides, battle, content)
    }

    pub(super) fn apply_given(&mut self, options: &Options, content: &mut Cow<'_, Content>) -> Result<()> {
        apply_all(&options.overrides, &mut self.written.battle, content)
    }
}

/// A subject whose rules have passed their checks.
#[derive(Clone)]
pub(crate) struct Loaded {
    pub(super) subject: Subject,
    pub content: Arc<Content>,
    pub rules: Arc<Rules>,
    /// The warnings so far.
    pub problems: Problems,
}

impl Loaded {
    pub fn new(mut subject: Subject, options: &Options) -> Result<Self> {
        let mut problems = Problems::default();
        let content = subject.merge(options, &mut problems)?;
        let rules = Rules::load(&content, subject.battle(), options.mode(), &mut problems)?;
        Self::from_parts(subject, Arc::new(content), Arc::new(rules), options, problems)
    }

    pub(super) fn from_parts(
        mut subject: Subject,
        content: Arc<Content>,
        rules: Arc<Rules>,
        options: &Options,
        mut problems: Problems,
    ) -> Result<Self> {
        problems
            .keep(Problems::all(subject.battle().teams.iter().map(|team| TeamSpec::check_names(team, &rules.data))));
        problems.check()?;
        subject.written.seed = options.seed.unwrap_or(subject.written.seed);
        Ok(Self { subject, content, rules, problems })
    }

    pub fn seed(&self) -> u64 {
        self.subject.written.seed
    }

    #[cfg(test)]
    pub fn reseed(&mut self, seed: u64) {
        self.subject.written.seed = seed;
    }

    /// Differs whenever the battle does, apart from its rules and its seed.
    pub fn fingerprint(&self) -> String {
        let (mut hasher, battle) = (Hasher::for_format(self.content.format()), self.subject.battle());
        for team in &battle.teams {
            hasher.text(&format!("{} {:?}", team.name.value, team.active));
            team.units.iter().for_each(|(name, row)| hasher.row(&name.value, row));
            if !team.fields.is_empty() {
                hasher.row("its own", &team.fields);
            }
            team.replacements.iter().for_each(|name| hasher.text(&format!("then {}", name.value)));
        }
        battle.players.iter().for_each(|given| hasher.text(&format!("played by {given}")));
        battle.fights.iter().for_each(|fight| hasher.text(&fight.describe()));
        battle.has_random_ties.iter().for_each(|is_random| hasher.text(&format!("random ties: {is_random}")));
        for part in [&battle.effects, &battle.dice] {
            hasher.text(&battle.max_rounds.to_string());
            part.iter().for_each(|node| hasher.node(node));
        }
        hasher.finish()
    }

    pub fn prepared(&mut self) -> Result<Arc<PreparedBattle>> {
        self.subject.refuse_words()?;
        PreparedBattle::new(&self.rules, self.subject.battle(), &mut self.problems).map(Arc::new)
    }

    pub fn into_scenario(mut self) -> Result<BattleScenario> {
        let (prepared, seed) = (self.prepared()?, self.seed());
        let expectations = Arc::new(self.subject.written.expectations);
        Ok(BattleScenario { prepared, expectations, seed, warnings: self.problems.into_warnings().into() })
    }
}
