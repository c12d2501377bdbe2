//! Who is there in each fight, how it begins, and how it ends.

use serde_json::{Value, json};
use turnwright::{Battle, BattleScenario, Engine, Options, QuietBattle};

use super::{HERO, RAT, dungeon};
use crate::project::{ENGINES, assert_mentions, replay};

#[test]
fn the_log_marks_each_fight_and_rest_and_has_one_end() {
    let log = dungeon("").rats("", 2).play_compiled();
    let kinds = log.0.iter().map(|event| event["event"].as_str().unwrap());
    let marks: Vec<_> = kinds.filter(|kind| !["round", "turn", "damage", "faint"].contains(kind)).collect();
    assert_eq!(marks, ["start", "fight_start", "fight_end", "rest", "fight_start", "fight_end", "end"]);
    let second = log.of("fight_start").nth(1).unwrap();
    let units: Vec<_> =
        second["units"].as_array().unwrap().iter().map(|unit| json!([unit["name"], unit["hp"]])).collect();
    assert_eq!(json!([second["fight"], second["name"], units]), json!([2, "Fight 2", [["A", 17.0], ["Rat 2", 10.0]]]));
    let length = |event: &Value| json!([event["winner"], event["rounds"], event["turns"]]);
    assert_eq!(length(log.of("fight_end").nth(1).unwrap()), json!(["Us", 2, 3]));
    assert_eq!(length(log.end()), json!(["Us", 4, 6]));
}

#[test]
fn scripts_see_only_the_present_fight_and_its_clock() {
    let seen = "${battle.round}/${battle.turn} ${battle.units.len()} ${battle.teams.len()} ${battle.teams[1].name} \
        ${battle.teams[1].potions} ${unit.enemies[0].name};";
    let project = dungeon("")
        .effect("report", &format!("fn on_turn_start(unit) {{ say(`{seen}`); }}"))
        .formulas("fn setup(unit) { say(`${unit.name}@${battle.round}`); }")
        .campaign(
            "",
            &format!("units: [({HERO}, effects: [report])]"),
            &["(name: Gate, units: [(from: Rat)])", "(name: Den, potions: 2, units: [(from: Imp)])"],
        );
    assert_eq!(
        project.told(&["say"]),
        "A@0 Rat@0 1/1 2 2 Gate 0.0 Rat; 2/3 2 2 Gate 0.0 Rat; Imp@0 1/1 2 2 Den 2.0 Imp;"
    );
}

#[test]
fn max_rounds_goes_by_fight_and_a_timeout_ends_the_run() {
    let (party, ogre) = (format!("units: [({HERO})]"), "(units: [(name: Ogre, hp: 11, atk: 0)])");
    let project = dungeon("").campaign("max_rounds: 2,", &party, &[RAT, RAT, ogre, RAT]);
    let summary = project.simulate(2);
    assert_eq!((summary.timeouts, summary.rounds.mean, summary.turns.mean), (2, 6.0, 10.0));
    assert_eq!(summary.fights.iter().map(|fight| fight.won).collect::<Vec<_>>(), [2, 2, 0, 0]);
    let log = project.play();
    assert_eq!((&log.end()["outcome"], &log.end()["rounds"]), (&json!("timeout"), &json!(6)));
    assert_eq!(project.on_both(|scenario| scenario.odds().unwrap().timeout), 1.0);
}

#[test]
fn a_draw_ends_the_run_and_a_declared_winner_ends_only_its_fight() {
    let party = format!("units: [({HERO})]");
    let project = dungeon("")
        .effect("bomb", "fn on_faint(unit, hit) { hit.attacker.hurt(99); }")
        .effect("coward", "fn on_struck(unit, hit) { battle.win(hit.attacker.team); }")
        .campaign(
            "",
            &party,
            &["(units: [(from: Rat, effects: [coward])])", "(units: [(from: Rat, effects: [bomb])])", RAT],
        );
    let ends: Vec<_> =
        project.play_compiled().of("fight_end").map(|end| json!([end["outcome"], end["turns"]])).collect();
    assert_eq!(ends, [json!(["win", 1]), json!(["draw", 3])]);
    let summary = project.simulate(1);
    assert_eq!((summary.draws, summary.units[1].hp_left.as_ref().unwrap().mean), (1, 5.0), "the coward lives");
}

#[test]
fn each_fight_opens_with_the_first_that_live_on_the_field() {
    let hooks = "fn on_enter(unit) { say(`+${unit.name}`); } fn on_exit(unit) { say(`-${unit.name}`); }";
    let unit = |name: &str, more: &str| format!("(name: {name}, atk: 5, spd: 9, effects: [door], {more})");
    let units = [unit("A", "hp: 3"), unit("B", "moves: [attack, flee], plays: [flee]"), unit("C", "")].join(", ");
    let project = dungeon("")
        .effect("door", hooks)
        .rule("moves.ron", "{\"flee\": ()}")
        .on_use("flee", "user.swap_out();")
        .campaign("", &format!("active: 1, units: [{units}]"), &[RAT; 2]);
    assert_eq!(project.told(&["say", "faint"]), "+A faint(A) +B -B +C faint(Rat 1) -C +B faint(Rat 2)");
}

#[test]
fn plays_and_dice_go_on_through_the_run() {
    let road = "(name: Road, one_of: [(units: [(from: Rat)]), (name: Nest, units: [(from: Imp)])])";
    let party = |target: &str| format!("units: [({HERO}, plays: [attack, attack, (move: attack, target: {target})])]");
    let fights = ["(units: [(name: Cat, hp: 10, atk: 0)])", road];
    let project = dungeon("").campaign("dice: [2],", &party("Imp"), &fights);
    assert_eq!(project.told(&["faint"]), "faint(Cat) faint(Imp)");
    let project = project.campaign("dice: [1],", &party("Imp"), &fights);
    assert_mentions(&project.failure(), &["fight.ron:2", "Imp is not in this fight", "`Road, option 1`"]);
    let project = project.campaign("dice: [3],", &party("Imp"), &fights);
    assert_mentions(&project.failure(), &["fight.ron:1", "`Road` cannot give 3", "from 1 to 2"]);
}

#[test]
fn a_campaign_of_one_fight_plays_as_that_battle_does() {
    for (pack, party, foes) in [
        ("party", "potions: 2, units: [(from: Knight), (from: Mage), (from: Rogue)]", "units: [(from: Lich, hp: 500)]"),
        (
            "monsters",
            "active: 1, units: [(from: Nettlefang), (from: Ashwing)]",
            "units: [(from: Nettlefang), (from: Cindercub)]",
        ),
    ] {
        let (party, foes) = (format!("(name: Us, {party})"), format!("(name: Them, {foes})"));
        let texts = [
            format!("Battle(rules: [{pack}], ties: Random, teams: [{party}, {foes}])"),
            format!("Campaign(rules: [{pack}], ties: Random, party: {party}, fights: [{foes}])"),
        ];
        for engine in ENGINES.into_iter().take(if pack == "party" { 1 } else { 2 }) {
            let mut options = Options::default();
            options.engine = engine;
            let scenarios = texts.each_ref().map(|text| BattleScenario::parse("fight.ron", text, &options).unwrap());
            for trial in 1..=4 {
                let [battle, campaign] = scenarios.each_ref().map(|scenario| replay(scenario, trial).0);
                assert_eq!(battle.0[0]["units"], campaign.0[1]["units"]);
                let rest = campaign.0[2..].iter().filter(|event| event["event"] != "fight_end");
                assert!(battle.0[1..].iter().eq(rest), "{pack}, trial {trial}");
            }
        }
    }
}

#[test]
fn a_game_can_step_save_and_look_ahead_through_a_run() {
    let road = "(one_of: [(units: [(from: Rat)]), (units: [(from: Rat), (from: Imp)])])";
    let project = dungeon("").damage("roll(1, 5)").campaign("", &format!("units: [({HERO})]"), &[road; 3]);
    let scenario = project.load(Engine::Auto).unwrap();
    for trial in 1..=3 {
        let (mut battle, mut events) = (Battle::new(&scenario, trial, &["Us"]).unwrap(), Vec::new());
        let end = replay(&scenario, trial).0;
        while battle.outcome().is_none() {
            battle = Battle::restore(&scenario, &battle.save()).unwrap();
            let mut ahead = battle.quiet().unwrap();
            ahead.play_out().unwrap();
            assert_eq!(end.end()["rounds"], ahead.round());
            assert!(battle.units().len() <= 3, "only this fight's units are listed");
            events
                .extend(if battle.prompt().is_some() { battle.choose("attack", None) } else { battle.step() }.unwrap());
        }
        assert_eq!(json!(events), json!(end.0));
        let mut quiet = QuietBattle::new(&scenario, trial, &[]).unwrap();
        quiet.advance().unwrap();
        assert_eq!(quiet.hp(), battle.units().iter().map(|unit| unit.hp).collect::<Vec<_>>());
    }
}

#[test]
fn the_partys_gauges_start_afresh_in_each_fight_of_the_dungeon() {
    let scenario = BattleScenario::load("dungeon", &Options::default()).unwrap();
    let (mut battle, mut fights) = (Battle::new(&scenario, 1, &[] as &[&str]).unwrap(), 0);
    while battle.outcome().is_none() {
        if battle.step().unwrap().iter().any(|event| json!(event)["event"] == "fight_start") {
            fights += 1;
            let is_fresh = |gauge: f64| gauge.fract() == 0.0 && (0.0..=50.0).contains(&gauge);
            assert!(battle.units().iter().all(|unit| is_fresh(unit.stats["gauge"])), "fight {fights}");
        }
    }
    assert!(fights > 2);
}
