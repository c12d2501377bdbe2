//! The dice as scripts see them.

use crate::project::{Project, assert_mentions, unit};

fn one_strike(formula: &str, extra: &str) -> Project {
    let units = [unit("A", 999.0, 1.0, 2, ""), unit("B", 999.0, 1.0, 1, "effects: [idle]")].join(", ");
    Project::new()
        .effect("idle", "fn can_act(unit) { false }")
        .damage(formula)
        .battle(&format!("max_rounds: 1, {extra} units: [{units}]"))
}

#[test]
fn rolls_have_the_means_and_variances_of_their_definitions() {
    for (formula, mean, variance, range) in [
        ("roll(1, 6)", 3.5, 35.0 / 12.0, [1.0, 6.0]),
        ("roll(2.0, 2)", 2.0, 0.0, [2.0, 2.0]),
        // The better of two d6: P(k) = (2k - 1) / 36.
        ("roll_best(1, 6, 2)", 161.0 / 36.0, 2555.0 / 1296.0, [1.0, 6.0]),
        // P(0) = (1/2)^0.5.
        ("roll_best(0, 1, 0.5)", 1.0 - 0.5f64.sqrt(), 0.5f64.sqrt() - 0.5, [0.0, 1.0]),
        ("uniform(1, 3)", 2.0, 1.0 / 3.0, [1.0, 3.0]),
        ("if chance(0.25) { 1 } else { 0 }", 0.25, 0.1875, [0.0, 1.0]),
    ] {
        let hits = one_strike(formula, "").simulate(4000).units.remove(0).damage_per_hit.unwrap();
        assert!((hits.mean - mean).abs() <= 4.0 * (variance / 4000.0).sqrt(), "{formula}: {hits:?}");
        assert!((hits.variance - variance).abs() <= 0.1 * variance, "{formula}: {hits:?}");
        assert_eq!([hits.min.round(), hits.max.round()], range, "{formula}");
    }
}

#[test]
fn impossible_draws_are_errors_with_a_fix() {
    for (formula, parts) in [
        ("roll(1, 2.5)", ["whole numbers", "`floor`"]),
        ("roll_best(1.5, 3, 2)", ["whole numbers", "`floor`"]),
        ("roll(6, 1)", ["from 6 up to 1", "lower bound first"]),
        ("roll(0, 9223372036854775807)", ["cannot roll", "2 ** 53"]),
        ("roll_best(1, 6, 0)", ["best of 0", "above 0"]),
        ("chance(30); 1", ["given 30", "0.3 for 30%"]),
        ("chance(0.0 / 0.0); 1", ["given NaN", "from 0 to 1"]),
        ("uniform(2, 1)", ["from 2 up to 1", "the lower first"]),
    ] {
        assert_mentions(&one_strike(formula, "").failure(), &[parts[0], parts[1], "damage.rhai:2"]);
    }
}

#[test]
fn a_scenario_can_fix_every_kind_of_draw() {
    let formula = "if chance(0.01) { roll(1, 6) * 100 + roll_best(1, 9, 3) * 10 + uniform(0, 1) } else { 0 }";
    assert_eq!(one_strike(formula, "dice: [true, 6, 2, 0.25],").play().numbers("damage", "B", "amount"), [620.25]);
}

#[test]
fn fixed_dice_must_fit_their_draws_and_all_be_used() {
    for (formula, dice, reason) in [
        ("roll(1, 6)", "7", "`roll(1, 6)` cannot give 7"),
        ("roll(1, 6)", "true", "cannot give true"),
        ("chance(0); 1", "true", "`chance(0)` cannot give true"),
        ("roll(1, 6)", "3, 4, 5", "2 of the fixed dice left over"),
    ] {
        assert_mentions(&one_strike(formula, &format!("dice: [{dice}],")).failure(), &[reason, "fight.ron:1"]);
    }
}
