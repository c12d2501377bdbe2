//! Writes random damage formulas from the whole of what the compiler takes.

use super::{Random, forms};

#[derive(Clone, Copy, PartialEq)]
pub enum Sort {
    Int,
    Float,
    /// Either of the two, perhaps by turns.
    Number,
    Bool,
    Name,
    Unit,
    Numbers,
    Units,
    Text,
    Texts,
    Record,
    Records,
    /// Numbers by name.
    Table,
    /// Arrays of numbers.
    Grid,
    MaybeNumber,
    MaybeUnit,
    /// From a number to a number.
    Function,
}

const LETTERS: [(char, Sort); 17] = [
    ('i', Sort::Int),
    ('f', Sort::Float),
    ('n', Sort::Number),
    ('b', Sort::Bool),
    ('s', Sort::Name),
    ('u', Sort::Unit),
    ('N', Sort::Numbers),
    ('U', Sort::Units),
    ('t', Sort::Text),
    ('T', Sort::Texts),
    ('r', Sort::Record),
    ('R', Sort::Records),
    ('m', Sort::Table),
    ('G', Sort::Grid),
    ('o', Sort::MaybeNumber),
    ('p', Sort::MaybeUnit),
    ('F', Sort::Function),
];
/// Leaves about 10,000 of the work, and spends it one at a time. Where it stops shows what was left.
const SPEND_THE_WORK: &str =
    "let long = \"\"; long.pad(49400, 'x'); for i in 0..100 { long; } let one = \"1\"; loop { defender.probe += 1;";

fn sort_of(letter: char) -> Option<Sort> {
    LETTERS.iter().find(|(known, _)| *known == letter).map(|(_, sort)| *sort)
}

const SORTS: [Sort; 8] =
    [Sort::Int, Sort::Int, Sort::Float, Sort::Number, Sort::Number, Sort::Bool, Sort::Name, Sort::Unit];
const INTS: [&str; 8] = ["0", "1", "2", "3", "7", "(-1)", "(-5)", "100"];
const EDGE_INTS: [&str; 5] =
    ["9223372036854775807", "(-9223372036854775807 - 1)", "4294967296", "9007199254740993", "64"];
const FLOATS: [&str; 8] = ["0.0", "1.0", "0.5", "2.5", "(-1.5)", "0.1", "3.0", "(0.1 + 0.2)"];
const EDGE_FLOATS: [&str; 8] =
    ["(-0.0)", "1e308", "1e-320", "(1.0 / 0.0)", "(0.0 / 0.0)", "1.0000000000000002", "1e-17", "0.3"];
const PRELUDE: &str = r#"
const LIMIT = 3;
const SHARE = LIMIT * 0.25;
const INTS = [3, -1, 4];
const MIXED = [1, 2.5, -3];
const CHART = [[1, 2], [0.5, 4.0]];
const KINDS = ["Fire", "water"];
fn probe(unit, x) { unit.probe = if is_finite(x) { x } else if is_nan(x) { -1e300 } else { sign(x) * 1e299 }; }
fn sum_to(n) { if n <= 0 { 0 } else if n > 5 { sum_to(5) } else { n + sum_to(n - 1) * 0.5 } }
fn ping(n) { if n < 1 { return 1; } pong(n / 2) }
fn pong(n) { ping(n - 1) + 1 }
fn share() { this.hp / this.max_hp }
"#;

struct Writer<'a> {
    random: &'a mut Random,
    variables: Vec<(String, Sort)>,
    /// The helpers that may be called from here: those already written.
    helpers: usize,
    in_loop: bool,
    uses_data: bool,
}

pub fn generate(random: &mut Random, uses_data: bool) -> String {
    let mut writer = Writer { random, variables: Vec::new(), helpers: 0, in_loop: false, uses_data };
    let mut script = PRELUDE.to_owned() + if uses_data { forms::PRELUDE } else { "" };
    for helper in 0..2 {
        writer.variables = vec![("x".into(), Sort::Number), ("y".into(), Sort::Int)];
        let body = writer.statements(2, 1);
        script += &format!(
            "fn helper{helper}(attacker, defender, move, x, y) {{\n{body}{}\n}}\n",
            writer.expr(Sort::Number, 2)
        );
        writer.helpers += 1;
    }
    writer.variables.clear();
    let start: String =
        LETTERS[6..].iter().filter(|_| uses_data).map(|&(_, sort)| writer.declare(sort, 0) + "\n").collect();
    let body = start + writer.statements(8, 2).as_str();
    let shown = writer.variables.iter().filter(|(_, sort)| *sort != Sort::Function);
    let shown: String = shown.map(|(name, _)| format!(" {name}=${{{name}}}")).collect();
    let ending = if writer.random.one_in(if uses_data { 2 } else { 5 }) {
        format!("throw `so:{shown}`;")
    } else if uses_data && writer.random.one_in(2) {
        format!("{SPEND_THE_WORK}{} }}", " one;".repeat(97))
    } else {
        format!("abs({})", writer.expr(Sort::Number, 2))
    };
    // `**` anywhere changes how the interpreter works out operators, so half the scripts have none.
    let power = writer.random.pick(&["**", "*"]);
    let whole = script
        + format!("fn damage(attacker, defender, move) {{\n{body}probe(attacker, roll(0, 1000000));\n{ending}\n}}\n")
            .as_str();
    whole.replace("**", power)
}

impl Writer<'_> {
    /// Fills in a form: `@` and a letter is an expression of that sort, `@+` an arithmetic operator,
    /// `@<` a comparison, and `@{` a block. [`forms`] has some more.
    fn fill(&mut self, form: &str, depth: usize) -> String {
        let mut form = form.to_owned();
        for (letter, sort) in LETTERS {
            if form.contains(&format!("#{letter}")) {
                let Some(variable) = self.assignable(sort) else { return self.without(sort, &form, letter, depth) };
                form = form.replace(&format!("#{letter}"), &variable);
            }
        }
        let mut parts = form.split('@');
        let mut text = parts.next().unwrap().to_owned();
        for part in parts {
            let (mut letters, inner) = (part.chars(), depth.saturating_sub(1));
            text += &match letters.next().unwrap() {
                letter if let Some(sort) = sort_of(letter) => self.expr(sort, inner),
                '|' => self.closure(sort_of(letters.next().unwrap()).unwrap(), sort_of(letters.next().unwrap()), inner),
                '+' => self.random.pick(&["+", "-", "*", "+", "-", "*", "/", "%"]).into(),
                '<' => self.random.pick(&["<", "<=", ">", ">=", "==", "!="]).into(),
                _ => self.block(inner),
            };
            text += letters.as_str();
        }
        text
    }

    /// Fills in a form that needs a variable of a sort which there is none of.
    fn without(&mut self, sort: Sort, form: &str, letter: char, depth: usize) -> String {
        let declaration = self.declare(sort, 0);
        let filled = self.fill(&form.replace(&format!("#{letter}"), &self.variables.last().unwrap().0), depth);
        self.variables.pop();
        if form.ends_with([';', '}']) {
            format!("{{ {declaration} {filled} }}")
        } else {
            format!("({{ {declaration} {filled} }})")
        }
    }

    /// With no `result`, it is for `call`, and gives a number.
    fn closure(&mut self, item: Sort, result: Option<Sort>, depth: usize) -> String {
        let (outer, was_in_loop) = (self.variables.clone(), std::mem::take(&mut self.in_loop));
        let [first, second] = [0, 1].map(|place| format!("v{}", outer.len() + place));
        self.variables
            .iter_mut()
            .filter(|(name, _)| name == "this")
            .for_each(|hidden| *hidden = ("attacker".into(), Sort::Unit));
        let params = match self.random.below(if result.is_some() { 4 } else { 1 }) {
            1 => vec![(first, item), (second, Sort::Int)],
            2 => vec![("this".to_owned(), item)],
            _ => vec![(first, item)],
        };
        let names: Vec<&str> = params.iter().map(|(name, _)| name.as_str()).filter(|name| *name != "this").collect();
        let head = format!("|{}|", names.join(", "));
        self.variables.extend(params);
        let start = if self.random.one_in(4) { self.statement(0) } else { String::new() };
        let value = self.expr(result.unwrap_or(Sort::Number), depth);
        (self.variables, self.in_loop) = (outer, was_in_loop);
        if start.is_empty() { format!("{head} {value}") } else { format!("{head} {{ {start} {value} }}") }
    }

    fn declare(&mut self, sort: Sort, depth: usize) -> String {
        let (name, value) = (format!("v{}", self.variables.len()), self.expr(sort, depth));
        self.variables.push((name.clone(), sort));
        format!("let {name} = {value};")
    }

    fn assignable(&mut self, sort: Sort) -> Option<String> {
        self.variable(sort).filter(|name| name != "this" && sort != Sort::Function)
    }

    fn variable(&mut self, sort: Sort) -> Option<String> {
        let names: Vec<&String> = self.variables.iter().filter(|(_, own)| *own == sort).map(|(name, _)| name).collect();
        (!names.is_empty()).then(|| self.random.pick(&names).clone())
    }

    fn leaf(&mut self, sort: Sort) -> String {
        if let Some(variable) = self.variable(sort).filter(|_| !self.random.one_in(3)) {
            return variable;
        }
        let choices: &[&str] = match sort {
            _ if !forms::leaves(sort).is_empty() => forms::leaves(sort),
            Sort::Int if self.random.one_in(30) => &EDGE_INTS,
            Sort::Int if self.random.one_in(4) => {
                &["LIMIT", "global::LIMIT", "roll(1, 6)", "INTS.len()", "battle.turn", "attacker.enemies.len"]
            }
            Sort::Int => &INTS,
            Sort::Float if self.random.one_in(10) => &EDGE_FLOATS,
            Sort::Float if self.random.one_in(3) => {
                &["SHARE", "attacker.atk", "defender.hp", "params.venom_chance", "uniform(-2, 2)", "move.power"]
            }
            Sort::Float => &FLOATS,
            Sort::Number => {
                let sort = self.random.pick(&[Sort::Int, Sort::Float]);
                return self.leaf(sort);
            }
            Sort::Bool => &[
                "true",
                "false",
                "chance(0.5)",
                "chance(0.5)",
                "defender.has_type(\"Grass\")",
                "attacker.has_effect(\"poison\")",
            ],
            Sort::Name => &["move.type", "\"Fire\"", "\"Water\"", "\"Grass\""],
            _ => &["attacker", "defender"],
        };
        self.random.pick(choices).into()
    }

    fn expr(&mut self, sort: Sort, depth: usize) -> String {
        if depth == 0 || self.random.one_in(5) {
            return self.leaf(sort);
        }
        let forms: &[&str] = match sort {
            _ if self.uses_data && (!forms::leaves(sort).is_empty() || self.random.one_in(2)) => {
                forms::expressions(sort)
            }
            Sort::Int => &[
                "(@i @+ @i)",
                "(@i @+ @i)",
                "(-@i)",
                "abs(@i)",
                "min(@i, @i)",
                "max(@i, @i)",
                "(@i ** (@i % 4))",
                "(@i << @i)",
                "(@i >> @i)",
                "(@i & @i | @i ^ @i)",
                "to_int(@n)",
                "sign(@n)",
                "INTS[@i % 3]",
                "[@i, @i][@i % 3]",
                "(if @b { @i } else { @i })",
                "clamp(@i, -2, 9)",
                "roll_best(1, 20, 2.5)",
                "roll(-3, abs(floor(@n)))",
                "@u.enemies.len()",
                "@u.stacks(\"poison\")",
                "(switch @s { \"Fire\" => @i, \"Water\" | \"Grass\" if @b => @i, _ => @i })",
            ],
            Sort::Float => &[
                "(@f @+ @n)",
                "(@n @+ @f)",
                "(-@f)",
                "(@f ** @n)",
                "(@i ** @f)",
                "floor(@n)",
                "ceiling(@n)",
                "round(@n)",
                "(@f).int",
                "sqrt(@n)",
                "fraction(@n)",
                "exp(@n)",
                "ln(@n)",
                "log(@n, 2)",
                "pow(@n, @n)",
                "tanh(@n)",
                "min(@f, @n)",
                "max(@n, @f)",
                "(@n).to_float()",
                "effectiveness(@s, @u)",
                "@u.hp",
                "@u.share()",
                "@u.hurt(abs(@f) % 7.0)",
                "@u.heal(2)",
                "(if @b { @f } else { @f })",
                "previous::damage(@u, @u, move)",
                "effectiveness(KINDS[@i % 2], @u)",
            ],
            Sort::Number if self.helpers > 0 && self.random.one_in(8) => {
                let form = format!("helper{}(attacker, @u, move, @n, @i)", self.random.below(self.helpers));
                return self.fill(&form, depth);
            }
            Sort::Number => &[
                "@i",
                "@f",
                "(@n @+ @n)",
                "(@n @+ @n)",
                "(-@n)",
                "(+@n)",
                "(if @b { @i } else { @f })",
                "(if @b { @n } else if @b { @n } else { @n })",
                "min(@n, @n)",
                "max(@n, @n)",
                "abs(@n)",
                "clamp(@n, @n, 50)",
                "MIXED[@i % 3]",
                "CHART[@i % 2][@i % 2]",
                "[@n, @n, @n][@i % 3]",
                "sum_to(@n)",
                "ping(@i % 50)",
                "(@n ** 2)",
                "(switch @n { 1 => @n, 2.5 => @n, 0 | 3 if @b => @n, 0..3 | 5..=7 => @n, -9..9 if @b => @n, _ => @n })",
                "(switch @b { true => @n, false => @n })",
                "(loop { break @n; })",
            ],
            Sort::Bool => &[
                "(@n @< @n)",
                "(@n @< @n)",
                "(@f @< @f)",
                "(@i @< @i)",
                "(!@b)",
                "(@b && @b)",
                "(@b || @b && @b)",
                "(@b ^ @b)",
                "(@b & @b | @b)",
                "(@b @< @b)",
                "(@s == @s)",
                "(@u != @u)",
                "(@u.name == \"B\")",
                "(@n in MIXED)",
                "(@i !in 0..=3)",
                "(@u in attacker.enemies)",
                "[@s, @s].contains(@s)",
                "@u.has_type(@s)",
                "is_odd(@n)",
                "@u.allies.is_empty()",
                "(@u != ())",
            ],
            Sort::Name => &["(if @b { @s } else { @s })", "@u.moves[0].type", "@u.moves[-1].type"],
            _ => &["(if @b { @u } else { @u })", "attacker.enemies[@i % 2]", "[attacker, @u][@i % 2]"],
        };
        let form = self.random.pick(forms);
        if self.random.one_in(25)
            && let Some(changed) = self.assignable(sort)
        {
            // A variable that changes while the expression it is in is being worked out.
            let (new, value) = (self.expr(sort, 0), self.fill(form, depth));
            let change = format!("({{ {changed} = {new}; {value} }})");
            let is_numeric = matches!(sort, Sort::Int | Sort::Float | Sort::Number);
            return if is_numeric {
                self.random
                    .pick(&["(# - $)", "min(#, $)", "(#.max($))", "($ + #)"])
                    .replace('#', &changed)
                    .replace('$', &change)
            } else {
                change
            };
        }
        self.fill(form, depth)
    }

    fn block(&mut self, depth: usize) -> String {
        let outer = self.variables.len();
        let count = 1 + self.random.below(3);
        let statements = self.statements(count, depth);
        self.variables.truncate(outer);
        format!("{{\n{statements}}}")
    }

    fn statements(&mut self, count: usize, depth: usize) -> String {
        (0..count).map(|_| self.statement(depth) + "\n").collect()
    }

    fn statement(&mut self, depth: usize) -> String {
        if self.uses_data && self.random.one_in(3) {
            let form = self.random.pick(forms::STATEMENTS);
            return self.fill(form, 3);
        }
        let sort = if self.uses_data && self.random.one_in(2) {
            self.random.pick(&LETTERS).1
        } else {
            self.random.pick(&SORTS)
        };
        let form = match self.random.below(12) {
            0..=2 => return self.declare(sort, 3),
            3..=5 if let Some(name) = self.assignable(sort) => {
                let numeric = matches!(sort, Sort::Int | Sort::Float | Sort::Number);
                let operator = if numeric { self.random.pick(&["=", "+=", "-=", "*=", "/=", "%="]) } else { "=" };
                return format!("{name} {operator} {};", self.expr(sort, 2));
            }
            6 | 7 if depth > 0 => return self.repeat(depth),
            8 if depth > 0 => {
                self.random.pick(&["if @b @{", "if @b @{ else @{", "switch @i { 1 => @{, 2 | 3 => @{, _ => {} }"])
            }
            9 if self.in_loop => self.random.pick(&["if @b { break; }", "if @b { continue; }"]),
            10 => self.random.pick(&[
                "defender.atk += @i;",
                "defender.add_effect(\"poison\", 2);",
                "move.power = @i;",
                "if @b && @b && @b { return abs(@n); }",
            ]),
            _ => return self.fill("probe(defender, @n);", 4),
        };
        self.fill(form, depth)
    }

    fn repeat(&mut self, depth: usize) -> String {
        let (item, was_in_loop) = (format!("v{}", self.variables.len()), self.in_loop);
        let (over, sort) = self.random.pick(&[
            ("0..3", Sort::Int),
            ("(@i % 4)..=2", Sort::Int),
            ("range(5, @i % 3, -2)", Sort::Int),
            ("range(0, 3)", Sort::Int),
            ("INTS", Sort::Int),
            ("MIXED", Sort::Number),
            ("[@n, @n]", Sort::Number),
            ("attacker.enemies", Sort::Unit),
            ("KINDS", Sort::Name),
        ]);
        let (over, sort) = match self.uses_data && self.random.one_in(2) {
            true => self.random.pick(&[
                ("@N", Sort::Number),
                ("@U", Sort::Unit),
                ("@R", Sort::Record),
                ("@T", Sort::Text),
                ("@G", Sort::Numbers),
            ]),
            false => (over, sort),
        };
        self.in_loop = false;
        let over = self.fill(over, 2);
        self.in_loop = true;
        self.variables.push((item.clone(), if sort == Sort::Name { Sort::Int } else { sort }));
        let body = self.block(depth - 1);
        self.variables.pop();
        self.in_loop = was_in_loop;
        let counted = format!("n{depth} += 1; let {item} = n{depth};");
        match self.random.below(8) {
            _ if sort == Sort::Name => format!("for (kind, {item}) in {over} {body}"),
            0 if sort == Sort::Int => format!("let n{depth} = 0; while n{depth} < 3 {{ {counted} {body} }}"),
            1 if sort == Sort::Int => {
                format!("let n{depth} = 0; loop {{ {counted} if n{depth} > 2 {{ break; }} {body} }}")
            }
            2 if sort == Sort::Int => {
                format!("let n{depth} = 0; do {{ {counted} if n{depth} > 4 {{ break; }} {body} }} until n{depth} >= 2;")
            }
            _ => format!("for {item} in {over} {body}"),
        }
    }
}
