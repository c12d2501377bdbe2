//! The forms that generated scripts use for data: closures, arrays, maps, text and `()`.
//!
//! `@x` is an expression of the sort with the letter `x`, and `@|xy` a function from one sort to
//! another. `#x` is a variable of that sort.

use super::scripts::Sort;

pub const PRELUDE: &str = r#"
const TABLE = #{ Fire: 2, Water: 0.5, "a b": -1 };
const ROWS = #{ low: #{ n: 1, list: [1, 2.5] }, high: #{ n: 9.5, list: [] } };
const RULES = #{ twice: |x| x * 2, more: |x| x + LIMIT, half: half };
fn half(x) { x * 0.5 }
fn hp_of(unit) { unit.hp }
fn add(a, b) { a + b }
fn adder(n) { |x| x + n }
fn compose(f, g) { |x| g.call(f.call(x)) }
fn both(n) { let all = [|x| x * n, adder(n)]; #{ all: all, one: |x| all[0].call(x) - n } }
fn apply(f, x) { f.call(x) }
fn record(unit, n) { #{ who: unit, n: n, tag: unit.name, list: [n] } }
fn grow(n) { for i in 0..2 { this.push(n); } this.len() }
fn bump() { this.n += 1; this.n }
fn best_of(list, key) { let best = (); for x in list { if best == () || key.call(x) > key.call(best) { best = x; } } best }
fn upto(n) { if n <= 0 || n > 4 { [] } else { upto(n - 1) + [n] } }
fn total(list) { if list.is_empty() { 0 } else { list[0] + total(list.extract(1)) } }
"#;

pub fn leaves(sort: Sort) -> &'static [&'static str] {
    match sort {
        Sort::Numbers => &["INTS", "MIXED", "[]", "[4, 1, 1, 3]", "[0.5, 2.5, -1.0]", "ROWS.low.list"],
        Sort::Units => &["attacker.enemies", "attacker.enemies", "defender.allies", "battle.units", "[defender]"],
        Sort::Texts => &["KINDS", "[\"b\", \"a\", \"Fire\"]", "TABLE.keys()"],
        Sort::Text => &["\"\"", "\"a b\"", "\"Fire\"", "\"12\"", "attacker.name", "move.name"],
        Sort::Record => &["record(attacker, 2)", "#{ who: defender, n: 0.5, tag: \"x\", list: [] }"],
        Sort::Records => {
            &["[record(attacker, 1), record(defender, -2.5)]", "attacker.enemies.map(|u| record(u, u.atk))"]
        }
        Sort::Table => &["TABLE", "#{}", "#{ B: 1, A: 2.5 }"],
        Sort::Grid => &["CHART", "[[], [1]]"],
        Sort::MaybeNumber => &["()", "3", "TABLE.Grass", "TABLE[move.type]"],
        Sort::MaybeUnit => &["()", "defender", "attacker.allies.get(0)"],
        Sort::Function => &["half", "Fn(\"half\")", "(|x| x + 1)", "RULES.more", "adder(2)"],
        _ => &[],
    }
}

pub fn expressions(sort: Sort) -> &'static [&'static str] {
    match sort {
        Sort::Int => &[
            "@N.len()",
            "@U.len",
            "@t.len()",
            "@m.len()",
            "@N.index_of(@n)",
            "@N.index_of(@|nb)",
            "@U.index_of(@u, @i)",
            "@T.index_of(@t)",
            "@U.index_of(@|ub, @i)",
            "@t.index_of(\"e\")",
            "parse_int(`${@i}`)",
            "#N.grow(@n)",
            "@G[0].len()",
            "(switch @o { () => 1, 3 => 2, 0..9 => 3, _ => 4 })",
            "(switch @t { \"Fire\" | \"a b\" => 1, \"AB\" => 2, _ => 3 })",
        ],
        Sort::Float => {
            &["(@p?.hp ?? 0.5)", "@r.who.atk", "parse_float(`${@f}`)", "asin(@n)", "atan(@n, @n)", "to_degrees(@n)"]
        }
        Sort::Number => &[
            "@N.sum()",
            "@U.sum(@|un)",
            "@R.sum(@|rn)",
            "(@o ?? @n)",
            "(@o ?? @o ?? 1)",
            "@r.n",
            "@r[\"n\"]",
            "#r.bump()",
            "total(@N)",
            "@N.reduce(|all, x| all + x, @n)",
            "@N.reduce(add, 0)",
            "@N.reduce_rev(|all, x, i| all * 0.5 + x + i, 1)",
            "@R.reduce(|all| all + this.n, 0)",
            "@F.call(@n)",
            "call(@F, @n)",
            "apply(@F, @n)",
            "RULES.twice(@n)",
            "(@n).call(|| this * 2)",
            "ROWS[if @b { \"low\" } else { \"high\" }].n",
            "(@N + [1])[@i % 2]",
            "(@o + 1)",
            "@m.values().sum()",
            "(@G + [[2]])[-1][0]",
            "max(@o, 1)",
        ],
        Sort::Bool => &[
            "@N.some(@|nb)",
            "@U.all(@|ub)",
            "@R.some(@|rb)",
            "(@n in @N)",
            "(@u in @U)",
            "(@t in @T)",
            "(@t in @m)",
            "(@o == ())",
            "(@p != ())",
            "(@o @< @o)",
            "(@p == @u)",
            "(@t @< @t)",
            "@t.starts_with(@t)",
            "@t.ends_with(\"e\")",
            "(@t in @t)",
            "@t.contains('a')",
            "(@N == @N)",
            "(@r != @r)",
            "@T.is_empty",
            "(@p?.has_type(@s) ?? false)",
            "(type_of(@o) == \"i64\")",
            "(@N in @G)",
            "@u.has_effect(\"poi\" + if @b { \"son\" } else { \"SON\" })",
        ],
        Sort::Name => &["(@U.map(|u| u.moves[0].type).get(@i) ?? \"Fire\")"],
        Sort::Unit => &["(@p ?? @u)", "@r.who", "(@U + [attacker])[0]", "(@R.max_by(@|rn)?.who ?? defender)"],
        Sort::Numbers => &[
            "[@n, @n, @n]",
            "@N.map(@|nn)",
            "@N.map(@F)",
            "@U.map(@|un)",
            "@U.map(hp_of)",
            "@R.map(@|rn)",
            "@N.filter(@|nb)",
            "(@N + @N)",
            "@N.extract(@i)",
            "@N.extract(@i, @i)",
            "@N.extract(@i..@i)",
            "@N.extract(1..=@i)",
            "@N.order()",
            "@N.order_desc()",
            "@N.order(|a, b| b - a)",
            "@N.zip(@N, |a, b| a - b)",
            "@N.zip(@U, |a, u, i| a + u.atk * i)",
            "#N.drain(@|nb)",
            "#N.retain(@|nb)",
            "#N.split(@i)",
            "#N.drain(@i..2)",
            "@r.list",
            "@m.values()",
            "upto(@i % 5)",
            "(if @b { @N } else { @N })",
            "@G.reduce(|all, row| all + row, [])",
            "(@G.find(|row| row.len() > 1) ?? [])",
        ],
        Sort::Units => &[
            "@U.filter(@|ub)",
            "(@U + @U)",
            "@u.enemies.filter(@|ub)",
            "#u.enemies.filter(|u| u.hp >= #u.hp - @n)",
            "@R.map(|r| r.who)",
            "@U.order(|a, b| b.hp - a.hp + @n)",
            "@U.order_by(|a, b| chance(0.5))",
            "(if @b { @U } else { @U })",
            "@U.extract(@i)",
        ],
        Sort::Texts => {
            &["[@t, @t]", "@U.map(@|ut)", "@T.filter(@|tb)", "@T.order()", "@m.keys()", "@t.split(\" \")", "(@T + @T)"]
        }
        Sort::Text => &[
            "@s",
            "(@t + @t)",
            "(@t + @n)",
            "(@u + @t)",
            "`${@o}:${@p}`",
            "`<${@N}${@b}>`",
            "`${@r}`",
            "@t.to_lower()",
            "@t.to_upper()",
            "@t.sub_string(@i, 2)",
            "@r.tag",
            "(@n).to_string()",
            "type_of(@p)",
            "(@T.get(@i) ?? \"none\")",
            "(@t - \"e\")",
            "@T.reduce(|all, x| all + x, \"\")",
            "(if @b { @t } else { @s })",
        ],
        Sort::Record => &[
            "record(@u, @n)",
            "#{ list: @N, who: @u, tag: @t, n: @n }",
            "(@r + #{ n: @n })",
            "(@R + [@r])[0]",
            "(if @b { @r } else { @r + #{ extra: @b } })",
            "(@R.find(@|rb) ?? @r)",
        ],
        Sort::Records => &["[@r, @r]", "@U.map(@|ur)", "@R.filter(@|rb)", "(@R + @R)", "@R.order(|a, b| a.n > b.n)"],
        Sort::Table => &[
            "#{ Fire: @n, B: @n }",
            "(@m + @m)",
            "@m.filter(|key, n| key != @t && n > 0)",
            "@m.map(|key| this + key.len())",
            "(if @b { @m } else { @m })",
            "#m.retain(|key, n| n < @n)",
        ],
        Sort::Grid => {
            &["[@N, @N]", "@N.map(@|nN)", "@G.filter(|row| !row.is_empty())", "@R.map(|r| r.list)", "(@G + @G)"]
        }
        Sort::MaybeNumber => &[
            "@n",
            "@N.find(@|nb)",
            "@N.find(@|nb, @i)",
            "@N.get(@i)",
            "#N.pop()",
            "#N.shift()",
            "#N.remove(@i)",
            "@m[@t]",
            "@m.B",
            "@m.get(@t)",
            "#m.remove(@t)",
            "@p?.hp",
            "@N.min_by(@|nn)",
            "@U.find_map(@|uo)",
            "@N.reduce(|all, x| x + (all ?? 0))",
            "(if @b { @n })",
            "best_of(@N, @F)",
            "@G.get(@i)?[0]",
            "ROWS[@t]?.list.get(0)",
        ],
        Sort::MaybeUnit => {
            &["@u", "@U.find(@|ub)", "@U.min_by(@|un)", "@U.max_by(@|un)", "#U.pop()", "best_of(@U, |u| u.hp + @n)"]
        }
        Sort::Function => &[
            "(@|n!)",
            "adder(@n)",
            "compose(@F, @F)",
            "both(@n).all[@i % 2]",
            "both(@n).one",
            "(if @b { @F } else { @F })",
            "[@F, @F][@i % 2]",
            "RULES[if @b { \"twice\" } else { \"half\" }]",
        ],
    }
}

pub const STATEMENTS: &[&str] = &[
    "#N.push(@n);",
    "#N += @n;",
    "#N += @N;",
    "#N.append(@N);",
    "#N.insert(@i, @n);",
    "#N.reverse();",
    "#N.sort();",
    "#N.dedup();",
    "#N.sort(|a, b| b - a);",
    "#N.dedup(|a, b| a <= b);",
    "#N.truncate(@i);",
    "#N.chop(@i);",
    "#N.pad(@i % 6, @n);",
    "#N.set(@i, @n);",
    "#N.splice(@i, 1, @N);",
    "#N.clear();",
    "if #N.len() > 0 { #N[-1] = @n; }",
    "#N[@i % 2] *= 2;",
    "#N.for_each(|i| this += i);",
    "#N.retain(|x| x >= #N[0]);",
    "#U.push(@u);",
    "#U.sort(|a, b| b.hp - a.hp);",
    "@U.for_each(|| this.hurt(1));",
    "#T.push(@t);",
    "#T.sort_desc();",
    "#t += @t;",
    "#t += @n;",
    "#t.trim();",
    "#t.replace(\"e\", @t);",
    "#r.n += @n;",
    "#r.list.push(@n);",
    "#r.who.atk += 1;",
    "#r.extra = @t;",
    "#r.mixin(#{ tag: @t });",
    "#R.push(@r);",
    "#R.for_each(|| this.n = @n);",
    "if #R.len() > 0 { #R[0].list += @n; }",
    "#R.sort(|a, b| a.n - b.n);",
    "#m[@t] = @n;",
    "#m.Grass = @n;",
    "#m[@t] += 1;",
    "{ let key = @t; #m[key] = (#m[key] ?? 0) + 1; }",
    "#m.set(@t, @n);",
    "#m.fill_with(@m);",
    "#m += @m;",
    "#G.push(@N);",
    "if #G.len() > 0 { #G[0].push(@n); }",
    "@p?.heal(1);",
    "@p.hurt(1);",
    "for c in @t { probe(defender, c.to_int()); }",
    // Enough to have the heap collected, with variables that must come through it.
    "for i in 0..400 { let junk = [i, i] + INTS + INTS + INTS + INTS; #N = [junk[0] * 0.5] + #N.extract(0, 2); }",
    "for i in 0..400 { let junk = INTS + INTS + INTS + INTS + INTS; #m[`k${i % 3}`] = i; #r.tag = `${i}!`; }",
];
