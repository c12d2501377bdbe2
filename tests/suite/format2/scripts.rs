//! What scripts see of teams and of the data of format 2.

use super::game::{game, game_with};
use crate::project::{Project, assert_mentions};

#[test]
fn a_teams_effect_runs_for_each_of_its_units_on_the_field_after_their_own() {
    let project = game("")
        .effect("own", "fn on_round_end(unit) { say(`own ${unit.name}`); }")
        .effect("aura", "const ADD_STATS = #{ atk: 2 }; let ticks = 0; fn on_round_end(unit) { this.ticks += 1; say(`${unit.name} ${this.ticks}`); }")
        .teams(
            2,
            "active: 2, effects: [(name: aura, rounds: 1)], units: [(name: A, effects: [own]), (name: P), (name: R)]",
            "units: [(name: B, atk: 0)]",
        );
    assert_eq!(project.told(&["say"]), "own A A 1.0 P 2.0 own A");
    assert_eq!(project.play().hp("B"), [7.0, 4.0, 3.0, 2.0]);
}

#[test]
fn a_team_shares_its_stats() {
    let project = game("team_stats: {potions: (default: 0)}")
        .rule("moves.csv", "name,target\ndrink,User")
        .on_use("drink", "user.team.potions -= 1; say(`${user.team.name} ${user.team.potions}`);")
        .formulas(r#"fn can_use(unit, move) { move.name != "drink" || unit.team.potions > 0 }"#)
        .teams(2, "potions: 3, units: [(name: A, moves: [drink]), (name: P, moves: [drink])]", "units: [(name: B)]");
    assert_eq!(project.told(&["say", "pass"]), "Red 2.0 Red 1.0 Red 0.0 pass(P)");
}

#[test]
fn a_row_names_the_effect_that_it_adds_and_stats_hold_flags_text_and_units() {
    let stats = "stance: (kind: Text, default: calm), flying: (kind: Flag), mark: (kind: Unit)";
    let project = game_with("move_stats: {status: (kind: Text)}", stats)
        .rule("moves.csv", "name,status,tags\nsting,venom,\"bug, contact\"")
        .effect("venom", "fn on_round_end(unit) { unit.hurt(2); }")
        .formulas(
            r#"fn use_move(user, target, move) {
                say(`${user.stance} ${user.flying} ${user.mark?.name} ${move.has_tag("Contact")} ${user.has_tag("boss")}`);
                if move.status != "" { target.add_effect(move.status); }
                user.stance = "angry"; user.flying = !user.flying; user.mark = target; target.mark = ();
            }"#,
        )
        .effect("asleep", "fn can_act(unit) { false }")
        .duel(2, "moves: [sting], tags: [boss]", "effects: [asleep]");
    assert_eq!(project.told(&["say", "damage"]), "calm false  true true B-2 angry true B true true B-2");
}

#[test]
fn lookup_reads_numbers_and_names_and_a_missing_row_is_an_error() {
    let project = game_with("", "level: (default: 1)")
        .rule("tables/growth.csv", "level,hp,title\n1,10,novice\n12,55,knight")
        .rule("tables/ranks.csv", "title,atk\nnovice,1\nknight,6")
        .formulas(
            r#"fn setup(unit) {
                unit.hp = lookup("growth", unit.level, "hp");
                unit.atk = lookup("ranks", lookup("growth", unit.level, "title"), "atk");
            }"#,
        )
        .duel(1, "level: 12", "");
    let log = project.play_compiled();
    assert_eq!((log.hp("A"), log.hp("B")), (vec![54.0], vec![4.0]));
    let project = project.set("tables.growth.12.hp=60");
    assert_eq!(project.play().hp("A"), [59.0]);
    assert_mentions(&project.set("units.A.level=13").failure(), &["formulas.rhai:2", "`growth` has no row `13`"]);
}

fn armoury() -> Project {
    game("").rule("effects.csv", "name,atk,max_hp\nsword,3,\nplate,,10")
}

#[test]
fn equipment_is_a_row_and_start_hp_counts_it() {
    let log = armoury().duel(1, "effects: [sword, plate], start_hp: 15", "effects: [plate]").play_compiled();
    assert_eq!((log.hp("A"), log.hp("B")), (vec![14.0], vec![16.0]));
    assert_eq!((&log.0[0]["units"][0]["hp"], &log.0[0]["units"][0]["max_hp"]), (&15.0.into(), &20.0.into()));
}

#[test]
fn gaining_maximum_hp_raises_hp_and_losing_it_only_caps() {
    let project = armoury()
        .effect("giant", "const MULTIPLY_STATS = #{ max_hp: 2 };")
        .on_use(
            "grow",
            r#"user.add_effect("plate"); say(`${user.hp}/${user.max_hp}`);
               user.add_effect("giant"); say(`${user.hp}/${user.max_hp}`);
               user.hurt(19); user.remove_effect("giant"); say(`${user.hp}/${user.max_hp}`);
               user.remove_effect("plate"); say(`${user.hp}/${user.max_hp}`);"#,
        )
        .duel(1, "start_hp: 4, moves: [grow]", "atk: 0");
    assert_eq!(project.told(&["say", "heal", "damage"]), "14.0/20.0 34.0/40.0 A-19 15.0/20.0 10.0/10.0 B>A:0");
}

#[test]
fn each_caster_has_its_own_copy_with_its_own_duration_and_credit() {
    let project = game("")
        .effect("bleed", "const PER_SOURCE = true; const MAX_STACKS = 9; fn on_round_end(unit) { unit.hurt(this.source.atk * this.stacks); }")
        .on_use("cut", r#"if battle.round == 1 { for i in 0..2 { target.add_effect("bleed", user.spd); } } say(`${target.stacks("bleed")}`);"#)
        .teams(
            3,
            "units: [(name: A, spd: 2, moves: [cut]), (name: P, spd: 1, atk: 5, moves: [cut])]",
            "units: [(name: B, hp: 99, atk: 0)]",
        );
    assert_eq!(project.told(&["say"]), "2 4 2 2 0 0");
    let dealt: Vec<f64> = project.simulate(2).units.iter().map(|unit| unit.damage_per_battle.mean).collect();
    assert_eq!(dealt, [4.0, 10.0, 0.0]);
}

#[test]
fn a_unit_lists_its_effects_changes_type_and_has_stats_by_name() {
    let project = game("")
        .rule("types.ron", "{Fire: {Grass: 2, Water: 0.5}}")
        .effect("curse", r#"const TAGS = ["bad"]; const ADD_STATS = #{ atk: 4 };"#)
        .effect("ward", "")
        .on_use(
            "rite",
            r#"say(`${user.stat("atk")} ${user.base_stat("atk")}`);
               for effect in user.effects { if effect.has_tag("bad") { effect.remove(); } }
               for name in ["atk", "spd"] { user.set_stat(name, user.stat(name) + 1); }
               say(`${user.effects.map(|it| it.name)} ${user.atk} ${user.spd}`);
               user.type = "Grass"; say(`${effectiveness("Fire", user)}`);
               user.add_type("Water"); say(`${effectiveness("Fire", user)} ${user.has_type("Fire")}`);"#,
        )
        .duel(1, "type: Fire, moves: [rite], effects: [curse, ward]", "");
    assert_eq!(project.told(&["say"]), r#"5.0 1.0 ["ward"] 2.0 1.0 2.0 1.0 false"#);
}

#[test]
fn a_packs_own_hooks_run_in_the_order_of_effects() {
    let project = game("hooks: [on_dodge, power]")
        .effect("double", "const PRIORITY = 1; fn power(unit, value, move) { value * 2 }")
        .effect("edge", "fn power(unit, value, move) { value + 1 } fn on_dodge(unit, attacker) { attacker.hurt(3); }")
        .damage(r#"if battle.turn == 2 { defender.emit("on_dodge", attacker); 0 } else { attacker.fold("power", 2, move) }"#)
        .duel(1, "effects: [edge, double]", "");
    assert_eq!(project.told(&["damage"]), "A>B:5 B-3 B>A:0");
    assert_mentions(
        &project.damage(r#"attacker.fold("powr", 2, move)"#).refusal(),
        &["damage.rhai:2", "did you mean `power`?"],
    );
}

#[test]
fn pick_and_shuffle_are_even() {
    // B falls to a 3 alone.
    for (formula, chance) in
        [("pick([1, 2, 3, 2])", 0.25), ("shuffle([1, 2, 3])[0]", 1.0 / 3.0), ("shuffle([1, 2, 3])[2]", 1.0 / 3.0)]
    {
        let project = game("").damage(formula).duel(1, "", "hp: 3");
        project.play_compiled();
        assert!((project.on_both(|scenario| scenario.odds().unwrap().teams[0].probability) - chance).abs() < 1e-12);
    }
}

#[test]
fn tallies_are_means_of_a_battle_and_count_the_set_up() {
    let project = game("")
        .formulas(r#"fn setup(unit) { tally("units", 1); }"#)
        .damage(r#"tally(`by ${attacker.name}`, -0.25); 5"#)
        .duel(9, "", "");
    let tallies: Vec<(String, f64)> =
        project.simulate(7).tallies.into_iter().map(|tally| (tally.name, tally.mean)).collect();
    assert_eq!(tallies, [("by A".into(), -0.5), ("by B".into(), -0.25), ("units".into(), 2.0)]);
}

#[test]
fn a_pack_of_format_1_keeps_its_own_functions_beside_one_of_format_2() {
    let old = "fn can_use(unit, move) { false } fn next_actor(waiting) { () } fn pick(list) { 7 } fn tally(a, b) { 1 }
               fn damage(attacker, defender, move) { if can_use(attacker, move) { next_actor(1); } pick([1]) + tally(1, 2) }";
    let project = Project::new().rule("old.rhai", old);
    let alone = project.play_compiled();
    assert_eq!(alone.hp("B"), [12.0, 4.0, 0.0]);
    let mixed = project.pack("later", "format: 2").with_mod("later").play_compiled();
    assert_eq!(mixed.0[1..], alone.0[1..]);
}
