//! Both workloads in Rust written for that one battle, with Turnwright's dice.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

/// Whether the first team won, and the rounds that it took.
pub type Battle = fn(trial: u64) -> (bool, u64);

struct Dice(Xoshiro256PlusPlus);

impl Dice {
    fn new(trial: u64) -> Self {
        let scramble = |value: u64| {
            let value = (value ^ (value >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
            let value = (value ^ (value >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
            value ^ (value >> 31)
        };
        Self(Xoshiro256PlusPlus::seed_from_u64(scramble(scramble(1).wrapping_add(trial))))
    }

    fn chance(&mut self, probability: f64) -> bool {
        ((self.0.next_u64() >> 11) as i64 as f64 / (1u64 << 53) as f64) < probability
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Trait {
    Plain,
    Spiked,
    Venomous,
    Draining,
    Mending,
    Warded,
}

const FIRE: usize = 0;
const WATER: usize = 1;
const GRASS: usize = 2;
const CHART: [[f64; 3]; 3] = [[1.0, 1.0, 1.5], [1.5, 1.0, 1.0], [1.0, 1.5, 1.0]];

/// HP is kept in hundredths.
#[derive(Clone, Copy)]
struct Unit {
    hp: i64,
    full: i64,
    atk: f64,
    def: f64,
    kind: usize,
    nature: Trait,
    poison: u32,
    ward: f64,
}

impl Unit {
    const fn new(hp: i64, atk: f64, def: f64, kind: usize, nature: Trait) -> Self {
        let ward = if matches!(nature, Trait::Warded) { 10.0 } else { 0.0 };
        Self { hp: hp * 100, full: hp * 100, atk, def, kind, nature, poison: 0, ward }
    }

    fn damage(&self, defender: &Self, dice: &mut Dice) -> f64 {
        let base = ((self.atk - defender.def) * 0.5).max(1.0) * CHART[self.kind][defender.kind];
        let amount = base * (85 + (dice.0.next_u64() >> 60) as i64) as f64 / 100.0;
        if dice.chance(0.0625) { amount * 1.5 } else { amount }
    }

    fn hurt(&mut self, amount: f64) -> f64 {
        let lost = ((amount * 100.0 + 0.499_999) as i64).min(self.hp);
        self.hp -= lost;
        lost as f64 / 100.0
    }

    fn heal(&mut self, amount: f64) {
        self.hp = (self.hp + (amount * 100.0 + 0.500_001) as i64).min(self.full);
    }

    fn tick_poison(&mut self) {
        if self.poison > 0 {
            self.poison -= 1;
            self.hurt(self.full as f64 / 800.0);
        }
    }
}

pub fn duel(trial: u64) -> (bool, u64) {
    let mut dice = Dice::new(trial);
    let (mut a, mut b) =
        (Unit::new(40, 11.0, 5.0, GRASS, Trait::Venomous), Unit::new(30, 13.0, 5.0, FIRE, Trait::Plain));
    let mut round = 0;
    while a.hp > 0 && b.hp > 0 {
        round += 1;
        b.hurt(a.damage(&b, &mut dice));
        if dice.chance(0.3) {
            b.poison = 3;
        }
        if b.hp > 0 {
            a.hurt(b.damage(&a, &mut dice));
            b.tick_poison();
        }
    }
    (a.hp > 0, round)
}

const TEAMS: [Unit; 10] = [
    Unit::new(60, 14.0, 6.0, WATER, Trait::Spiked),
    Unit::new(40, 16.0, 4.0, GRASS, Trait::Venomous),
    Unit::new(44, 17.0, 5.0, FIRE, Trait::Draining),
    Unit::new(50, 13.0, 6.0, GRASS, Trait::Mending),
    Unit::new(36, 19.0, 3.0, FIRE, Trait::Warded),
    Unit::new(56, 14.0, 6.0, GRASS, Trait::Warded),
    Unit::new(46, 16.0, 5.0, WATER, Trait::Draining),
    Unit::new(38, 18.0, 4.0, FIRE, Trait::Venomous),
    Unit::new(52, 15.0, 6.0, WATER, Trait::Spiked),
    Unit::new(42, 17.0, 4.0, GRASS, Trait::Mending),
];
const BY_SPEED: [usize; 10] = [4, 7, 1, 9, 6, 2, 3, 5, 0, 8];
const SIDES: [u32; 2] = [0b11111, 0b11111 << 5];

fn strike(attacker: &mut Unit, target: &mut Unit, dice: &mut Dice) {
    let amount = attacker.damage(target, dice);
    let absorbed = target.ward.min(amount);
    target.ward -= absorbed;
    let lost = target.hurt(amount - absorbed);
    if lost == 0.0 {
        return;
    }
    match attacker.nature {
        Trait::Venomous if dice.chance(0.3) => target.poison = 3,
        Trait::Draining => attacker.heal(lost * 0.5),
        _ => {}
    }
    if target.nature == Trait::Spiked {
        attacker.hurt(lost * 0.25);
    }
}

pub fn teams(trial: u64) -> (bool, u64) {
    let (mut dice, mut units) = (Dice::new(trial), TEAMS);
    let (mut living, mut round) = (SIDES[0] | SIDES[1], 0);
    let is_over = |living: u32| SIDES.iter().any(|side| living & side == 0);
    'battle: while !is_over(living) {
        round += 1;
        for place in BY_SPEED {
            let front = (living & SIDES[1 - place / 5]).trailing_zeros() as usize;
            if let Ok([attacker, target]) = units.get_disjoint_mut([place, front])
                && attacker.hp > 0
            {
                strike(attacker, target, &mut dice);
                living &= !(u32::from(attacker.hp == 0) << place | u32::from(target.hp == 0) << front);
                if is_over(living) {
                    break 'battle;
                }
            }
        }
        for (place, unit) in units.iter_mut().enumerate().filter(|(_, unit)| unit.hp > 0) {
            if unit.nature == Trait::Mending {
                unit.heal(2.0);
            }
            unit.tick_poison();
            living &= !(u32::from(unit.hp == 0) << place);
        }
    }
    (living & SIDES[0] != 0, round)
}
