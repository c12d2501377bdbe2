//! What the tools show of rounding is what the battle does.

use crate::project::{Project, assert_mentions, unit};

#[test]
fn explain_shows_a_number_that_is_only_nearly_whole_and_says_what_it_decided() {
    // 0.29 and 0.07 are held a little below and a little above.
    let project = Project::new().damage("let low = 100.0 * 0.29; let high = 100.0 * 0.07; floor(low) + high.ceiling");
    let text = project.stdout("explain fight.ron");
    assert_mentions(&text, &["low = 28.999999999999996", "floor(28.999999999999996) = 28", "a hair from 29"]);
    assert_mentions(&text, &["ceiling(7.000000000000001) = 8", "`ceiling(round(x, 6))`"]);
    assert_eq!(project.play().numbers("damage", "B", "amount"), [36.0]);
    assert_eq!(project.damage("floor(round(100.0 * 0.29, 6))").play().numbers("damage", "B", "amount"), [29.0]);
}

#[test]
fn explain_says_nothing_of_noise_that_decides_nothing() {
    let text =
        Project::new().damage("let sum = 0.1 + 0.2; floor(sum) + floor(100.0 * 0.07)").stdout("explain fight.ron");
    assert!(text.contains("sum = 0.3 ") && !text.contains("hair"), "{text}");
}
