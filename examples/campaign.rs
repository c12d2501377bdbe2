//! A game that runs its own battles: a hero fights foe after foe, and keeps its wounds.
//!
//! `cargo run --example campaign -- [FOLDER]` follows edits to the packs in FOLDER, such as the
//! `rules` that `turnwright new --copy monsters` makes.

use std::error::Error;

use turnwright::{Battle, Event, Lineup, Options, Prompt, Rulebook, SavedBattle, Team, Unit, UnitView};

const FOES: [&str; 3] = ["Cindercub", "Nettlefang", "Puddlefin"];

fn lineup(foe: &str, hero_before: Option<&UnitView>) -> Lineup {
    let mut hero = Unit::new("Hero").template("Shellback").stat("hp", 90.0).stat("atk", 16.0);
    if let Some(before) = hero_before {
        hero = hero.start_hp(before.hp).effects(before.effects.clone());
    }
    let hero = hero.moves(["splash", "ember", "vine"]);
    Lineup::new([Team::new("Player", [hero]), Team::new("Wild", [Unit::new(foe).template(foe)])]).seed(7)
}

/// Stands in for a menu: a different move against each foe.
fn pick(prompt: &Prompt, stage: usize) -> String {
    prompt.moves[stage].name.clone()
}

fn show(events: &[Event]) {
    for event in events {
        match event {
            Event::Damage { source, cause, target, lost, hp, .. } => {
                let from = source.as_deref().or(cause.as_deref()).unwrap_or("the rules");
                println!("  {target} loses {lost} HP to {from}, and has {hp}");
            }
            Event::Faint { unit, .. } => println!("  {unit} faints"),
            _ => {}
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut options = Options::default();
    options.rules.extend(std::env::args_os().nth(1).map(Into::into));
    let mut rules = Rulebook::load(&["monsters", "lucky"], &options)?;
    let mut hero: Option<UnitView> = None;
    for (stage, foe) in FOES.into_iter().enumerate() {
        println!("A wild {foe}!");
        let lineup = lineup(foe, hero.as_ref());
        let mut scenario = rules.scenario(&lineup)?;
        let mut battle = Battle::new(&scenario, stage as u64 + 1, &["Player"])?;
        while battle.outcome().is_none() {
            match rules.poll() {
                Ok(true) => {
                    scenario = rules.scenario(&lineup)?;
                    battle = Battle::rerun(&scenario, &battle.save())?.0;
                }
                Ok(false) => {}
                Err(broken) => eprintln!("{broken}"),
            }
            let Some(used) = battle.prompt().map(|prompt| pick(prompt, stage)) else {
                show(&battle.step()?);
                continue;
            };
            // As if the player quit at each prompt, and came back.
            let file = serde_json::to_string(&battle.save())?;
            battle = Battle::restore(&scenario, &serde_json::from_str::<SavedBattle>(&file)?)?;
            show(&battle.choose(&used, None)?);
        }
        hero = battle.units().into_iter().find(|unit| unit.name == "Hero" && unit.hp > 0.0);
        if hero.is_none() {
            return Err(format!("the hero fell to {foe}").into());
        }
    }
    println!("The hero has won every battle.");
    Ok(())
}
