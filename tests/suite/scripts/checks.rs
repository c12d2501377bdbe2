//! Mistakes in scripts, found as the rules load.

use crate::project::{Project, assert_mentions};

#[test]
fn mistakes_are_found_in_a_branch_that_never_runs() {
    for (line, fix) in [
        ("attacker.akt", "did you mean `atk`?"),
        ("attacker.akt = 1", "did you mean `atk`?"),
        ("params.venom_chanse", "did you mean `venom_chance`?"),
        ("move.powr", "did you mean `power`?"),
        ("atacker.atk", "did you mean `attacker`?"),
        ("rol(1, 6)", "did you mean `roll`?"),
        ("defender.hrut(1)", "did you mean `hurt`?"),
        ("previous::damge(attacker, defender, move)", "did you mean `damage`?"),
        ("defender.has_type(\"Fier\")", "did you mean `Fire`?"),
        ("defender.has_type(if chance(0.5) { \"Fire\" } else { \"Gras\" })", "did you mean `Grass`?"),
        ("move.type == \"fire\"", "did you mean `Fire`?"),
        ("move.type in [\"Fire\", \"Watr\"]", "did you mean `Water`?"),
        ("switch move.name { \"embr\" => 1, _ => 2 }", "did you mean `ember`?"),
        ("defender.add_effect(\"posion\", 2)", "did you mean `poison`?"),
        ("attacker.enemies.map(|enemy| enemy.akt)", "did you mean `atk`?"),
        ("attacker.enemies.map(|enemy| enemy.has_effect(\"posion\"))", "did you mean `poison`?"),
        ("defender.add_effect(poison)", "goes in quotes"),
        ("attacker.enemies.length", "write `len()`"),
        ("random()", "the dice are"),
        ("attacker.hp in 0..10", "only an integer can be `in` a range"),
        ("attacker.strike(defender)", "`unit.strike(target, move)` takes"),
        ("if true and false { }", "write `&&`"),
        ("let x = attacker.def * .5", "write 0.5"),
        ("roll(6)", "`roll(lo, hi)` takes"),
        ("defender.hurt(\"5\")", "`hurt` on a unit cannot take text"),
        ("effectiveness(defender, move.type)", "`effectiveness(type, unit)` takes"),
        ("twice(1, 2)", "write `twice(x)`"),
        ("attacker.atk.twice()", "is a helper, not a method"),
        ("attacker.hp()", "leave out the brackets"),
        ("attacker - 1", "use one of its numbers"),
        ("attacker.atk ^ 2", "write `**` for a power"),
        ("attacker.name > 5", "never equal, less or greater"),
        ("if attacker.hp { }", "expected true or false"),
        ("for i in 0..attacker.atk { }", "add `.to_int()`"),
        ("attacker.name = \"Z\"", "cannot be changed"),
        ("attacker.enemies.hp", "pick an item first"),
        ("this.stacks", "there is no `this` here"),
        ("say(`${roll(1, 6)}`)", "may not roll dice"),
        ("say(`${wound(defender)}`)", "may not roll dice or change anything"),
        ("let n = 0; say(`${{ n += 1; n }}`)", "may not roll dice or change anything"),
    ] {
        let project = Project::new().rule("helpers.rhai", "fn twice(x) { x * 2 }\nfn wound(unit) { unit.hurt(1) }");
        assert_mentions(&project.damage(&format!("if false {{\n{line};\n}}\n1")).refusal(), &["damage.rhai:3", fix]);
    }
}

#[test]
fn a_function_that_is_not_the_hook_it_was_meant_to_be_is_an_error() {
    for (file, text, fix) in [
        ("effects/x.rhai", "fn on_round_ned(unit) {}", "did you mean `on_round_end`?"),
        ("effects/x.rhai", "fn on_hit(unit) {}", "write `fn on_hit(unit, hit)`"),
        ("effects/x.rhai", "fn damage(a, d, m) { 1 }", "move it to a file at the top"),
        ("effects/x.rhai", "const MAX_STACK = 2;", "did you mean `const MAX_STACKS`?"),
        ("effects/x.rhai", "const ADD_STATS = #{ akt: 1 };", "did you mean `atk`?"),
        ("effects/x.rhai", "let left = 1; fn on_round_end(unit) { left -= 1; }", "write `this.left`"),
        ("effects/x.rhai", "let left = 1; fn on_round_end(unit) { this.lfet -= 1; }", "did you mean `left`?"),
        ("moves/x.rhai", "fn onuse(user, target, move) {}", "did you mean `on_use`?"),
        ("x.rhai", "fn initative(unit) { 1 }", "did you mean `initiative`?"),
        ("x.rhai", "fn on_hit(unit, hit) {}", "move it to a file in effects/"),
        ("x.rhai", "fn spare(unit) { unit.akt }", "did you mean `atk`?"),
        ("x.rhai", "fn choose_target(unit, move) { unit.enemies }", "returns a list, but must return a unit"),
        ("effects/x.rhai", "fn can_act(unit) { 0 }", "must return true or false"),
    ] {
        assert_mentions(&Project::new().rule(file, text).refusal(), &["x.rhai:1", fix]);
    }
}

#[test]
fn a_formula_that_can_return_nothing_is_an_error() {
    for body in [
        "",
        "if attacker.hp > 0 { 1 }",
        "switch move.type { \"Fire\" => 1 }",
        "let x = 1;",
        "for enemy in attacker.enemies { return 1; }",
        "if chance(0.5) { return; } 1",
    ] {
        assert_mentions(&Project::new().damage(body).refusal(), &["`damage` can return nothing", "damage.rhai:1"]);
    }
}

#[test]
fn traps_in_arithmetic_are_warnings() {
    for (line, warning) in [
        ("roll(85, 100) / 100", "integer division"),
        ("let x = 7; x /= 2; x", "integer division"),
        ("defender.atk =- 1; 1", "did you mean `-=`?"),
        ("if true { defender.hp == 3; } 1", "did you mean `=`?"),
        ("say(\"${attacker.name}\"); 1", "backticks"),
        ("chance(30); 1", "0.3 for 30%"),
        ("2 ^ 3", "write `**`"),
        ("-2 ** 2", "the minus applies before the power"),
        ("switch attacker.atk { 10 => 1, _ => 2 }", "never matches"),
    ] {
        assert_mentions(&Project::new().damage(line).warnings(), &["damage.rhai:2", warning]);
    }
    assert_mentions(
        &Project::new().rule("x.rhai", "const HALF = 1 / 2;").warnings(),
        &["x.rhai:1", "integer division"],
    );
}

#[test]
fn what_is_sound_is_left_alone() {
    for body in [
        "floor(roll(1, 6) / 2) + 8 / 2 + 7 / 2.0 + (-2) ** 2",
        "if attacker.hp > 0 { return 1; } else { throw \"no\"; }",
        "loop { if chance(0.5) { return 1; } }",
        "if attacker.hp > 0 { attacker.heal(1) } 9",
        "let x = if chance(0.5) { attacker } else { 1 }; if type_of(x) == \"i64\" { x + 1 } else { x.atk }",
        "let all = [1]; all.push(defender); all[1].def",
        "let extra = \"none\"; if chance(0.5) { extra = \"poison\"; } if extra != \"none\" { defender.add_effect(extra); } 1",
        "let table = #{ bonus: 2 }; table.bonus",
    ] {
        let project = Project::new().damage(body);
        assert_eq!((project.warnings().as_str(), &project.play().end()["outcome"]), ("", &"win".into()), "{body}");
    }
}

#[test]
fn a_line_for_the_log_costs_a_simulation_nothing_whatever_is_in_it() {
    let line =
        "say(`${attacker} faces ${attacker.enemies.map(|enemy| enemy.name.to_lower())} with ${attacker.hp / 8}`);";
    let (quiet, talkative) =
        (Project::new().damage("roll(3, 9)"), Project::new().damage(&format!("{line}\nroll(3, 9)")));
    assert!(talkative.play_compiled().story(&["say"]).starts_with("A faces [\"b\"] with 2.5 B faces"));
    assert_eq!(talkative.simulate(20).units, quiet.simulate(20).units);
    let sly = Project::new().damage("say(`${[defender].map(|unit| unit.hurt(1))}`);\n1");
    assert_mentions(&sly.failure(), &["may not roll dice or change anything", "damage.rhai:2"]);
}

#[test]
fn a_slip_that_makes_something_new_is_a_warning() {
    for (file, text, warning) in [
        ("types.ron", r#"{"Grass": {"Fier": 0.5}}"#, "did you mean `Fire`?"),
        ("moves/splsh.rhai", "fn on_use(user, target, move) {}", "did you mean `splash`?"),
        ("effects/x.rhai", "const DURATION = 3;", "nothing reads `DURATION`"),
        ("effects/x.rhai.txt", "", "did you mean `effects/x.rhai`?"),
    ] {
        assert_mentions(&Project::new().rule(file, text).warnings(), &[file.rsplit('/').next().unwrap(), warning]);
    }
    assert_eq!(Project::new().rule("types.ron", r#"{"Wire": {}, "Tier1": {"Tier2": 2}}"#).warnings(), "");
}
