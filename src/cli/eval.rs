//! `turnwright eval`

use std::path::PathBuf;

use clap::Args;

use super::output::{self, Done};
use super::scenario::RuleFlags;
use super::watch::repeat;
use crate::Options;
use crate::report::evaluation_text;
use crate::scenario::{Subject, argument, evaluate};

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
        let units: Vec<_> = self.units.iter().map(|unit| argument("eval", unit)).collect();
        let used = self.used.as_ref().map(|name| argument("--move", name));
        let options = Options { seed: self.seed, ..self.rules.options() };
        let formula = argument("eval", &self.formula);
        repeat(self.rules.watch, std::slice::from_ref(&self.subject), &options, |pass| {
            let evaluated = Subject::find(&self.subject)
                .and_then(|subject| evaluate(subject, &formula, &units, used.as_ref(), &options));
            let (evaluation, warnings) = pass.settled(evaluated)?;
            pass.clear(self.json)?;
            output::diagnostics(&warnings);
            output::print(&if self.json {
                output::json_line(&evaluation)?
            } else {
                evaluation_text(&evaluation, output::is_coloured())
            })?;
            let plain = evaluation_text(&evaluation, false);
            Ok(plain.lines().next().and_then(|line| line.rsplit_once(" = ")).map(|(_, value)| value.to_owned()))
        })
    }
}
