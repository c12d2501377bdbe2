//! Lowers every entry at load, and says why any cannot be compiled.

use super::own::OwnEntries;
use crate::diagnostic::{Error, Problems};
use crate::script::host::functions::Footprint;
use crate::script::interpreter::Scripts;
use crate::script::ir;
use crate::script::limits::Metering;
use crate::script::linking::entry::{Entry, EntryId};
use crate::script::linking::library::Library;
use crate::script::lower::reach::Reach;
use crate::script::lower::{Definer, Lowered, Obstacle, OwnCall, Shared};
use crate::script::site::Site;

pub(super) const FALLBACK: &str = "it runs in the interpreter, which is far slower";
/// The size of one hook's IR, and of them all. The time to compile grows faster than it does.
const MAX_CODE: usize = 40_000;
const MAX_CODE_IN_ALL: usize = 1_000_000;
/// What a hook may have, however many came before it.
const MIN_CODE: usize = 1_000;

/// What was found out about an entry.
pub(super) struct Checked {
    pub footprint: Footprint,
    pub metering: Metering,
    pub narration: Option<Metering>,
    pub reach: Reach,
    pub code: Option<ir::Unit>,
}

impl Checked {
    const INTERPRETED: Self = Self {
        footprint: Footprint::EVERYTHING,
        metering: Metering::Everything,
        narration: None,
        reach: Reach::ANYTHING,
        code: None,
    };
}

pub(super) struct Loader<'a> {
    scripts: &'a Scripts,
    pub shared: Shared,
    pub routines: Vec<(Entry, Checked)>,
    pub obstacles: Problems,
    room: usize,
}

impl<'a> Loader<'a> {
    pub fn new(scripts: &'a Scripts, shared: Shared) -> Self {
        Self { scripts, shared, routines: Vec::new(), obstacles: Problems::default(), room: MAX_CODE_IN_ALL }
    }

    /// Gives the entries that it adds for the packs' own hooks: by hook, and by owner.
    pub fn load(
        &mut self,
        entries: &[Entry],
        owners: usize,
        problems: &mut Problems,
    ) -> (Vec<OwnEntries>, Vec<Vec<EntryId>>) {
        for entry in entries {
            self.lower(entry, None, problems);
        }
        let (definers, library) = (self.shared.definers.clone(), &self.scripts.library);
        let mut untyped = |definer: &Definer| (definer.owner, self.add(definer.entry, Checked::INTERPRETED));
        let mut hooks: Vec<OwnEntries> = (definers.iter())
            .map(|definers| OwnEntries { lowered: Vec::new(), untyped: definers.iter().map(&mut untyped).collect() })
            .collect();
        let (mut by_owner, mut done) = (vec![Vec::new(); owners], 0);
        // Lowering one may show more ways of calling them.
        while let Some(&call @ OwnCall { signature, .. }) = self.shared.own_calls.get(done) {
            let mut lowered = Vec::new();
            for Definer { owner, entry } in &definers[signature.hook] {
                if library.definition(entry.function).params.len() == signature.params() {
                    let id = self.lower(entry, Some(call), problems);
                    lowered.push((*owner, id));
                    by_owner[*owner].push(id);
                }
            }
            hooks[signature.hook].lowered.push((signature, lowered));
            done += 1;
        }
        self.shared.check_uncalled(self.scripts, problems);
        self.shared.check_the_rest(self.scripts, problems);
        (hooks, by_owner)
    }

    fn add(&mut self, entry: Entry, checked: Checked) -> EntryId {
        self.routines.push((entry, checked));
        EntryId(self.routines.len() as u32 - 1)
    }

    fn lower(&mut self, entry: &Entry, call: Option<OwnCall>, problems: &mut Problems) -> EntryId {
        let library = &self.scripts.library;
        let Lowered { code, metering, footprint, narration, reach } =
            crate::script::limits::with_stack(|| self.shared.lower(self.scripts, entry, call, problems));
        let code = code.and_then(|unit| within_room(unit, &mut self.room, library.site(entry.function)));
        let code = code.map_err(|found| (found.iter().all(Obstacle::is_mistake), explain(library, entry, &found)));
        if let Err((false, obstacle)) = &code
            && problems.wants_fallbacks
        {
            problems.warn(obstacle.clone().note(FALLBACK));
        }
        let code = self.obstacles.keep(code.map_err(|(_, obstacle)| obstacle));
        self.add(*entry, Checked { footprint, metering, narration, reach, code })
    }
}

/// Takes a unit's share of the room for code, unless it would be too slow to compile.
fn within_room(unit: ir::Unit, room: &mut usize, site: Site) -> Result<ir::Unit, Vec<Obstacle>> {
    let size = unit.size();
    if size > (*room).clamp(MIN_CODE, MAX_CODE) {
        let what = if size > MAX_CODE { "a function this large" } else { "this many large hooks" };
        return Err(vec![Obstacle { site, what: what.into(), fix: "keep numbers in a table, and loop over it" }]);
    }
    *room = room.saturating_sub(size);
    Ok(unit)
}

fn explain(library: &Library, entry: &Entry, obstacles: &[Obstacle]) -> Error {
    let (first, hook) = (
        obstacles.iter().find(|found| !found.is_mistake()).unwrap_or(&obstacles[0]),
        library.name_span(entry.function),
    );
    // Hooks of one name in different files may share an obstacle, and each must be told apart.
    let is_elsewhere = first.site.file() != entry.function.file;
    let name = format!(
        "`{}`{}",
        entry.name(library),
        if is_elsewhere { format!(" in {}", hook.source.name) } else { String::new() }
    );
    let error =
        library.span(first.site).error(format!("{name} cannot be compiled, because of {}", first.what)).help(first.fix);
    let others = obstacles.iter().filter(|other| other.site != first.site && !other.is_mistake());
    let error =
        others.fold(error, |error, other| error.also(&library.span(other.site), &format!("and {}", other.what)));
    if is_elsewhere { error.also(&hook, "reached from here") } else { error }
}
