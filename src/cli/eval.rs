//! `turnwright eval`

use std::path::PathBuf;

use clap::Args;

use super::lab::{given, words};
use super::output::{self, Done};
use super::scenario::RuleFlags;
use super::watch::repeat;
use crate::Options;
use crate::lab::{EvalQuestion, Lab};
use crate::report::eval::headline;

/// Call one formula on named units, and print its value or its range
#[derive(Args)]
#[command(after_help = "Example: turnwright eval duel damage A B")]
pub(super) struct Eval {
    /// A scenario or a pack, by its path or its name
    #[arg(value_name = "SCENARIO|PACK")]
    subject: PathBuf,
    /// damage, initiative, choose_move or choose_target
    formula: String,
    /// The scenario's units, or templates: the attacker and the defender for damage, and one for the others
    #[arg(value_name = "UNIT", required = true)]
    units: Vec<String>,
    /// The move to use [default: the first unit's first]
    #[arg(long = "move", value_name = "NAME")]
    used: Option<String>,
    /// The seed for any dice in set-up
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    rules: RuleFlags,
}

impl Eval {
    pub fn execute(&self) -> Done {
        let question = EvalQuestion::new(&self.formula, &words(&self.units));
        let question = given(question, self.used.as_deref(), EvalQuestion::using);
        let options = Options { seed: self.seed, ..self.rules.options() };
        repeat(self.rules.watch, std::slice::from_ref(&self.subject), &options, |pass| {
            let answer = pass.settled(Lab::open(&self.subject, &options).and_then(|lab| lab.eval(&question)))?;
            pass.clear(self.json)?;
            output::diagnostics(&answer.warnings);
            output::print_answer(&answer, self.json)?;
            Ok(Some(headline(&answer.evaluation)))
        })
    }
}
