//! A duel with potions, a gamble and a set-up move: as a pack, and solved apart from the engine.

use std::collections::HashMap;

use crate::project::Project;

const RULES: &str = r#"
fn can_use(unit, move) { move.name != "potion" || unit.potions > 0 }
fn damage(attacker, defender, move) {
    let amount = if move.name == "gamble" { if chance(0.4) { attacker.gamble } else { 0.0 } } else { roll(attacker.low, attacker.high).to_float() };
    let dealt = floor(amount * (1 + 1.5 * attacker.focus));
    attacker.focus = 0;
    dealt
}
fn use_move(user, target, move) {
    switch move.name {
        "potion" => { user.potions -= 1; user.heal(user.heal); }
        "focus" => { user.focus = 1; }
        _ => { previous::use_move(user, target, move); }
    }
}"#;

/// The hero acts first. The foe only slashes, and so does the hero's script.
#[derive(Clone, Copy, Debug)]
pub struct Duel {
    pub hp: [i32; 2],
    pub slash: [[i32; 2]; 2],
    pub potions: i32,
    pub heal: i32,
    pub gamble: i32,
    pub moves: &'static [&'static str],
    pub max_rounds: u32,
}

pub const POTIONS: Duel = Duel {
    hp: [30, 48],
    slash: [[4, 8], [3, 9]],
    potions: 2,
    heal: 16,
    gamble: 0,
    moves: &["slash", "potion"],
    max_rounds: 100,
};
pub const GAMBLES: Duel =
    Duel { hp: [24, 38], potions: 1, gamble: 14, moves: &["slash", "potion", "gamble"], ..POTIONS };
pub const SET_UP: Duel = Duel { hp: [30, 56], moves: &["slash", "potion", "focus"], ..POTIONS };
pub const EVERYTHING: Duel =
    Duel { hp: [28, 56], gamble: 13, moves: &["slash", "potion", "gamble", "focus"], ..POTIONS };

/// As the hero is about to choose.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct State {
    pub hp: [i32; 2],
    pub potions: i32,
    pub is_focused: bool,
    pub rounds_left: u32,
}

/// The hero's chance to win, if it plays perfectly or else at random.
pub struct Solver {
    duel: Duel,
    is_perfect: bool,
    known: HashMap<State, f64>,
}

impl Duel {
    pub fn project(&self) -> Project {
        let Self { hp, slash: [[low, high], foe], potions, heal, gamble, moves, max_rounds } = self;
        let stats = ["low", "high", "potions", "heal", "gamble", "focus"].map(|stat| format!("{stat}: (default: 0)"));
        let hero =
            format!("low: {low}, high: {high}, potions: {potions}, heal: {heal}, gamble: {gamble}, moves: {moves:?}");
        Project::empty()
            .rule("pack.ron", format!("Pack(format: 2, version: \"1.0.0\", stats: {{hp: (), {}}})", stats.join(", ")))
            .rule("moves.ron", "{slash: (), gamble: (), potion: (target: User), focus: (target: User)}")
            .rule("rules.rhai", RULES)
            .battle(&format!(
                "max_rounds: {max_rounds}, units: [(name: Hero, hp: {}, {hero}),
                    (name: Foe, hp: {}, low: {}, high: {}, moves: [slash])]",
                hp[0], hp[1], foe[0], foe[1]
            ))
    }

    pub fn solver(self, is_perfect: bool) -> Solver {
        Solver { duel: self, is_perfect, known: HashMap::new() }
    }

    pub fn chance(self, is_perfect: bool) -> f64 {
        let start = State { hp: self.hp, potions: self.potions, is_focused: false, rounds_left: self.max_rounds };
        self.solver(is_perfect).value(start)
    }
}

impl Solver {
    pub fn value(&mut self, mut state: State) -> f64 {
        if state.hp[0] <= 0 || state.rounds_left == 0 {
            return 0.0;
        }
        // The foe always hurts, so the fight is over by then.
        state.rounds_left = state.rounds_left.min((state.hp[0] + state.potions * self.duel.heal) as u32);
        if let Some(&value) = self.known.get(&state) {
            return value;
        }
        let usable = self.duel.moves.iter().filter(|&&name| name != "potion" || state.potions > 0);
        let values: Vec<f64> = usable.map(|name| self.value_of(state, name)).collect();
        let value = match self.is_perfect {
            true => values.into_iter().fold(0.0, f64::max),
            false => values.iter().sum::<f64>() / values.len() as f64,
        };
        self.known.insert(state, value);
        value
    }

    pub fn value_of(&mut self, state: State, name: &str) -> f64 {
        let Duel { hp: [max_hp, _], slash: [own, foe], heal, gamble, .. } = self.duel;
        let rolls = |[low, high]: [i32; 2]| (low..=high).map(move |roll| (roll, 1.0 / f64::from(high - low + 1)));
        let hit = |(amount, chance): (i32, f64)| {
            let dealt = if state.is_focused { amount * 5 / 2 } else { amount };
            (State { hp: [state.hp[0], state.hp[1] - dealt], is_focused: false, ..state }, chance)
        };
        let healed = [max_hp.min(state.hp[0] + heal), state.hp[1]];
        let outcomes: Vec<(State, f64)> = match name {
            "slash" => rolls(own).map(hit).collect(),
            "gamble" => vec![hit((gamble, 0.4)), hit((0, 0.6))],
            "potion" => vec![(State { hp: healed, potions: state.potions - 1, ..state }, 1.0)],
            _ => vec![(State { is_focused: true, ..state }, 1.0)],
        };
        let mut after_reply = |next: State| {
            let struck =
                |roll| State { hp: [next.hp[0] - roll, next.hp[1]], rounds_left: next.rounds_left - 1, ..next };
            if next.hp[1] <= 0 { 1.0 } else { rolls(foe).map(|(roll, chance)| chance * self.value(struck(roll))).sum() }
        };
        outcomes.into_iter().map(|(next, chance)| chance * after_reply(next)).sum()
    }
}
