//! The turn loop as it is compiled with the hooks, against the same loop run directly.

use turnwright::{BattleScenario, Engine, Options, QuietBattle};

use crate::project::{Project, simulate, some_shipped_battles, unit};

#[test]
fn shipped_battles_are_the_same_on_the_compiled_loop() {
    for path in some_shipped_battles() {
        let [direct, compiled] = [Engine::Auto, Engine::Native].map(|engine| {
            let mut options = Options::default();
            options.engine = engine;
            simulate(&BattleScenario::load(&path, &options).unwrap(), 5, 1).map_err(|error| error.to_string())
        });
        assert_eq!(compiled, direct, "{}", path.display());
    }
}

#[test]
fn a_search_chooses_the_same_on_the_compiled_loop() {
    let units = [unit("A", 30.0, 4.0, 2, "moves: [vine, ember]"), unit("B", 30.0, 4.0, 1, "type: Grass")];
    let mut project = Project::new().damage("roll(1, 6) * effectiveness(move.type, defender)").units(&units);
    project.options.players = vec!["A=search:20".parse().unwrap()];
    let [direct, compiled] =
        [Engine::Auto, Engine::Native].map(|engine| simulate(&project.load(engine).unwrap(), 3, 1).unwrap());
    assert_eq!(compiled, direct);
}

#[test]
fn a_long_run_changes_loops_midway_even_with_an_interpreted_hook() {
    let hook = "fn on_faint(unit, hit) { try { hit.attacker.hurt(roll(1, 9)); } catch {} }";
    let units = ["A", "B"].map(|name| unit(name, 4000.0, 1.0, 1, "effects: [spite]"));
    let project = Project::new().damage("roll(1, 3)").effect("spite", hook).units(&units);
    let scenario = project.load(Engine::Auto).unwrap();
    assert_eq!(scenario.fallbacks().len(), 1);
    let changed = simulate(&scenario, 30, 1).unwrap();
    assert!(changed.turns.mean * 30.0 > 110_000.0);

    // Rules that are loaded afresh for each battle stay on the direct loop.
    let (mut rounds, mut wins) = (0, 0);
    for trial in 1..=30 {
        let mut battle = QuietBattle::new(&project.load(Engine::Auto).unwrap(), trial, &[]).unwrap();
        battle.play_out().unwrap();
        rounds += battle.round();
        wins += u64::from(battle.outcome().unwrap().1 == Some(0));
    }
    assert_eq!(((changed.rounds.mean * 30.0).round() as u64, changed.teams[0].wins), (rounds, wins));
}

#[test]
fn the_compiled_loop_rounds_vast_amounts_as_the_interpreter_does() {
    for decimals in [0, 3, 4, 6] {
        let project = Project::empty()
            .pack("test", &format!("hp_decimals: {decimals}"))
            .damage("[0.0, -0.0, 0.5, 2.5e9, 3.3e11, 1e300][roll(0, 5)]")
            .effect("leech", "fn on_hit(unit, hit) { unit.heal(hit.amount * 0.5); }")
            .units(&["A", "B"].map(|name| unit(name, 1e12, 1.0, 1, "effects: [leech]")));
        let [reference, compiled] = [Engine::Interpreter, Engine::Native]
            .map(|engine| simulate(&project.load(engine).unwrap(), 40, 1).unwrap());
        assert_eq!(compiled, reference, "{decimals} decimals");
    }
}

/// A project whose one pack is of format 2, and has a stat `attack` that is all of a strike.
fn plain_game(fields: &str, script: &str) -> Project {
    let stats = r#"stats: {"hp": (above: 0), "attack": (default: 1)}"#;
    Project::empty()
        .rule("pack.ron", format!(r#"Pack(format: 2, version: "1.0.0", {stats}, {fields})"#))
        .rule("main.rhai", format!("fn damage(attacker, defender, move) {{ attacker.attack }}\n{script}"))
}

fn rounds_to_first_teams_win(project: &Project) -> [f64; 3] {
    [Engine::Interpreter, Engine::Auto, Engine::Native].map(|engine| {
        let summary = simulate(&project.load(engine).unwrap(), 1, 1).unwrap();
        assert_eq!(summary.teams[0].wins, 1, "{engine:?}");
        summary.rounds.mean
    })
}

#[test]
fn a_summons_setup_meets_the_own_hooks_of_its_team_and_of_the_battle() {
    for (of_team, of_battle) in [("banner", ""), ("", "banner")] {
        let project =
            plain_game(r#"hooks: ["bonus"]"#, r#"fn setup(unit) { unit.attack = unit.fold("bonus", unit.attack); }"#)
                .rule("units.ron", r#"{"Imp": (hp: 10)}"#)
                .effect("banner", "fn bonus(unit, value) { value + 100 }")
                .effect("caller", r#"fn on_enter(unit) { unit.summon("Imp"); }"#)
                .battle(&format!(
                    r#"effects: [{of_battle}], teams: [
                    (name: "A", effects: [{of_team}], units: [(name: "Boss", hp: 10, effects: [caller])]),
                    (name: "B", units: [(name: "Foe", hp: 50, attack: 10)]),
                ]"#
                ));
        // The imp strikes for 101.
        assert_eq!(rounds_to_first_teams_win(&project), [1.0; 3]);
    }
}

#[test]
fn a_place_that_another_teams_replacement_empties_is_filled_as_a_round_starts() {
    let ambush = r#"fn choose_replacement(team) {
        if team.name == "B" { for unit in battle.units { unit.hurt(1000); } }
        team.reserves[0]
    }"#;
    let project = plain_game("active: 1, replace: AtOnce", ambush).effect("tick", "fn on_round_start(unit) {}").battle(
        r#"effects: [tick], teams: [
            (name: "A", units: [(name: "A1", hp: 10, attack: 10), (name: "A2", hp: 50, attack: 10)]),
            (name: "B", units: [(name: "B1", hp: 5), (name: "B2", hp: 20)]),
        ]"#,
    );
    // A2 comes in for round 2, and needs two strikes.
    assert_eq!(rounds_to_first_teams_win(&project), [3.0; 3]);
}
