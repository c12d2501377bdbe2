//! The turn loop, the dice and effects, against fights worked out by hand.

mod damage_cases;
mod dice;
mod effects;
mod entering;
mod known_faults;
mod mechanics;
mod simulation;
mod turn_loop;
