//! Calls by name: finding what each means, or what is wrong with it.

use super::Lowerer;
use super::findings::UNCOMPILED_HELP;
use super::types::Ty;
use super::value::Value;
use crate::script::host::functions::{Form, Function};
use crate::script::interpreter::catalogue;
use crate::script::linking::library::FunctionId;
use crate::script::linking::methods::{CALL, CHANGERS};
use crate::script::syntax::other_languages::name_hint;
use crate::script::syntax::tree::{CallSite, Expr, Node, SAY, Style};
use crate::text::{nearest, plural};

/// A call to a function that is not a script's.
#[derive(Clone, Copy)]
pub(super) struct Invocation<'c> {
    pub name: &'c str,
    pub at: usize,
    /// The offset of each argument.
    pub places: &'c [usize],
    /// Whether a map may hold a function of this name.
    pub is_member: bool,
}

impl<'a> Lowerer<'a> {
    /// As in Rhai, a variable or `this` that is the first argument is read after the others are worked out.
    pub(super) fn arguments(&mut self, args: &'a [Node]) -> Vec<Value> {
        match args {
            [first @ Node { kind: Expr::Variable(_) | Expr::This, .. }, rest @ ..] => {
                let rest = self.lower_all(rest);
                [vec![self.lower(first)], rest].concat()
            }
            _ => self.lower_all(args),
        }
    }

    pub(super) fn call(&mut self, call: &CallSite, args: &'a [Node]) -> Value {
        let (library, file) = (&self.scripts.library, self.frame.function.file);
        if let Some(id) = library.resolve(file, call, &self.scripts.host) {
            let args = self.arguments(args);
            return self.call_helper(id, None, args, call.at);
        }
        let values = match args {
            [line] if call.is_say() => return self.say(line, call.at),
            // Rounding a quotient shows that dropping the fraction is meant.
            [Node { kind: Expr::Operator(operator, parts), at }]
                if operator == "/" && matches!(call.name.as_str(), "floor" | "int" | "to_int") =>
            {
                let (dividend, divisor) = self.operands(&parts[0], &parts[1]);
                if call.name == "floor" {
                    self.lint_floor(&dividend, &divisor, *at);
                }
                vec![self.binary(operator, dividend, divisor, *at)]
            }
            _ => self.arguments(args),
        };
        if let Style::Previous(_) = call.style {
            let message = format!(
                "no earlier pack has a formula `{}` with {}",
                call.name,
                plural(call.arity as u64, "parameter")
            );
            let known = library.replaceable_names(file);
            let help = nearest(&call.name, known)
                .filter(|near| *near != call.name)
                .map(|near| format!("did you mean `{near}`?"));
            return self.undefined(
                &call.name,
                call.at,
                message,
                help.unwrap_or("add the pack that defines it to `requires`, and pass the same arguments".into()),
            );
        }
        self.call_function(&call.name, args, values, call.at)
    }

    /// A call in the style of a function, which may change a variable that is its first argument.
    pub(super) fn call_function(&mut self, name: &str, args: &[Node], values: Vec<Value>, at: usize) -> Value {
        let places: Vec<usize> = args.iter().map(|arg| arg.at).collect();
        let invocation = Invocation { name, at, places: &places, is_member: false };
        let [first, rest @ ..] = &values[..] else { return self.call_named(invocation, None, &[]) };
        let first = self.usable(first.clone(), args[0].at);
        let (result, changed) = self.with_slot(first, |this, slot| this.call_named(invocation, Some(slot), rest));
        let captured = &self.scripts.library.files[self.frame.function.file].script.captured;
        if let Some(new) = changed {
            // Rhai passes a copy of a variable from the moment that a closure captures it.
            let is_unsure = matches!(&args[0].kind, Expr::Variable(name) if captured.contains(name));
            let what = format!("`{name}` as a function, on a variable that a closure captures");
            let new = if is_unsure { self.interpret(at, what, "write it as a method, after a dot") } else { new };
            self.replace(&args[0], new);
        }
        result
    }

    /// `first` is the slot of the first argument, which the function may change.
    pub(super) fn call_named(&mut self, call: Invocation<'_>, first: Option<usize>, rest: &[Value]) -> Value {
        let Invocation { name, at, places, .. } = call;
        let rest: Vec<Value> =
            rest.iter().zip(places.iter().skip(1)).map(|(arg, &at)| self.usable(arg.clone(), at)).collect();
        let args: Vec<Value> = first.map(|slot| self.locals[slot].clone()).into_iter().chain(rest.clone()).collect();
        if let Some(slot) = first {
            if let Some(result) = self.universal_function(name, slot, &rest, at) {
                return result;
            } else if args[0].ty.is_either() {
                return self.split_slot(slot, at, &|this| this.call_named(call, first, &rest));
            } else if let Some(result) = self.data_function(name, slot, &rest, at) {
                return result;
            }
        }
        let is_built_in = self.scripts.library.is_built_in(self.frame.function.file);
        let overloads = self.scripts.host.named(Form::Function, name);
        let overloads: Vec<&Function> = overloads.filter(|function| is_built_in || !function.is_private).collect();
        let is_rhais = catalogue::has(name) || call.is_member;
        let is_ambiguous = is_rhais && args.first().is_some_and(Value::is_unknown);
        if !is_ambiguous && let Some(result) = self.call_host(&overloads, args.clone(), places, at) {
            return result;
        }
        let needs_split = |arg: &Value| arg.ty.is_either() || (arg.ty == Ty::Number && is_rhais);
        if let Some(place) = rest.iter().position(needs_split) {
            return self.split(&rest[place], at, &|this, member| {
                let mut rest = rest.clone();
                rest[place] = member;
                this.call_named(call, first, &rest)
            });
        } else if name == "range" && args.first().is_some_and(|from| from.ty == Ty::Number) {
            return self.split(&args[0], at, &|this, number| {
                this.with_slot(number, |this, own| this.call_named(call, Some(own), &rest)).0
            });
        }
        if !is_ambiguous && !self.rhai_accepts(name, &args) {
            return self.bad_call(call, &overloads, &args);
        }
        if let Some(result) = first.and_then(|slot| self.borrowed_function(name, slot, &args, at)) {
            return result;
        }
        self.lose_track(&args);
        if let Some(slot) = first.filter(|_| CHANGERS.contains(&name)) {
            self.locals[slot] = Value::UNKNOWN;
        }
        match args.iter().any(Value::is_unknown) {
            true => Value::UNKNOWN,
            false => self.interpret(at, format!("`{name}`"), UNCOMPILED_HELP),
        }
    }

    /// One of Rhai's functions that take a value of any type.
    fn universal_function(&mut self, name: &str, slot: usize, rest: &[Value], at: usize) -> Option<Value> {
        let first = self.locals[slot].clone();
        Some(match (name, rest) {
            ("type_of" | "to_string" | "Fn", []) if first.is_unknown() => Value::UNKNOWN,
            ("type_of", []) => self.type_of(&first, at),
            ("to_string", []) => self.concatenate(&[first], at),
            ("Fn", []) => {
                let (library, file) = (&self.scripts.library, self.frame.function.file);
                match self.known_name(&first).and_then(|name| library.lookup_any_arity(file, &name)) {
                    Some(id) => self.helper_as_value(id),
                    None => self.interpret(at, "`Fn` of anything but a helper's written name", "write a closure"),
                }
            }
            (CALL, _) => self.split_slot(slot, at, &|this| match (this.locals[slot].clone(), rest) {
                (Value { ty: Ty::Unknown, .. }, _) => {
                    this.lose_track(rest);
                    Value::UNKNOWN
                }
                (function @ Value { ty: Ty::Function(_), .. }, _) | (function, []) => {
                    this.invoke(CALL, &function, None, rest, at)
                }
                (Value { ty: Ty::Unit | Ty::Nothing, .. }, [other, ..]) if !other.ty.facts().has_function => {
                    this.invoke(CALL, &Value::UNIT, None, rest, at)
                }
                (_, [function, args @ ..]) => this.invoke(CALL, function, Some(slot), args, at),
            }),
            _ => return None,
        })
    }

    /// One of Rhai's functions of arrays, maps, text and ranges, if it compiles with these arguments.
    pub(super) fn data_function(&mut self, name: &str, slot: usize, rest: &[Value], at: usize) -> Option<Value> {
        let first = self.locals[slot].clone();
        let result = (self.list_function(name, &first, rest, at))
            .or_else(|| self.walk(name, slot, rest, at))
            .or_else(|| self.array_function(name, slot, rest, at))
            .or_else(|| self.map_function(name, slot, rest, at))
            .or_else(|| self.text_function(name, &first, rest, at))?;
        self.uses_data |= self.locals[slot] != first;
        Some(result)
    }

    fn bad_call(&mut self, call: Invocation<'_>, overloads: &[&Function], args: &[Value]) -> Value {
        let (scripts, file, Invocation { name, at, .. }) = (self.scripts, self.frame.function.file, call);
        // What comes before the dot is no argument to whoever wrote it.
        let before = &scripts.library.files[file].script.source.text[..at];
        let receivers =
            usize::from(before.trim_end().ends_with('.') && !before.trim_end().ends_with("..") && !args.is_empty());
        let given = plural((args.len() - receivers) as u64, "argument");
        let on_a_handle = args.first().is_some_and(|first| matches!(first.ty, Ty::Handle(_)));
        // What is wrong with one of Rhai's functions depends on the types.
        let is_rhais = call.is_member || (catalogue::has(name) && (!on_a_handle || self.uses_data));
        if overloads.is_empty() && !is_rhais {
            return self.unknown_function(name, args.len(), &given, at);
        }
        let describe = |function: &&Function| {
            let (owner, params) = function.params.split_at(receivers.min(function.params.len()));
            let (names, types): (Vec<&str>, Vec<String>) =
                params.iter().map(|(name, ty)| (*name, ty.describe())).unzip();
            let owner: String = owner.iter().map(|(name, _)| format!("{name}.")).collect();
            format!(
                "`{owner}{name}({})` takes {}",
                names.join(", "),
                if types.is_empty() { "nothing".into() } else { types.join(", ") }
            )
        };
        let same_count = overloads.iter().rfind(|function| function.params.len() == args.len());
        let help = match same_count.or(overloads.last()) {
            _ if args.len() == 1 && args[0].ty.is_list() && matches!(name, "min" | "max") => {
                format!("write `{name}_by(|x| x)`")
            }
            Some(function) => describe(function),
            None => "the script reference lists the methods of arrays, maps and text".to_owned(),
        };
        if same_count.is_none() && !is_rhais {
            return self.mistake(at, format!("`{name}` cannot take {given}"), help);
        }
        let found: Vec<String> = args.iter().map(|arg| arg.ty.describe()).collect();
        let (owner, found) = found.split_at(receivers);
        let owner: String = owner.iter().map(|owner| format!(" on {owner}")).collect();
        let message = match found {
            _ if same_count.is_none() && !overloads.is_empty() => format!("`{name}` cannot take {given}"),
            [] => format!("`{name}`{owner} cannot be used"),
            _ => format!("`{name}`{owner} cannot take {}", found.join(", ")),
        };
        self.uses_data |=
            is_rhais && (overloads.is_empty() || args.first().is_some_and(|first| !first.ty.is_numeric()));
        self.fails(&super::borrowed::call_line(name, args.len()), args, at, message, help)
    }

    fn unknown_function(&mut self, name: &str, count: usize, given: &str, at: usize) -> Value {
        let (scripts, file) = (self.scripts, self.frame.function.file);
        if let Some(helper) = scripts.library.lookup_any_arity(file, name).map(|id| scripts.library.definition(id)) {
            let message = match helper.params.len() == count {
                true => format!("`{name}` is a helper, not a method"),
                false => format!("`{name}` cannot take {given}"),
            };
            return self.mistake(at, message, format!("write `{name}({})`", helper.params.join(", ")));
        }
        if name == SAY {
            let message = "`say` takes one piece of text, and is a statement of its own";
            return self.mistake(at, message, "write say(`${unit.name} shivers`);");
        }
        let own = scripts.library.visible(file).map(|id| scripts.library.definition(id).name.as_str());
        let host = scripts.host.of_form(Form::Function).map(|function| function.name.as_str());
        let near = nearest(name, own.chain(host).chain([SAY])).or_else(|| nearest(name, catalogue::names()));
        let is_in_a_pack =
            |id: FunctionId| scripts.library.definition(id).name == name && !scripts.library.is_built_in(id.file);
        let help = match near.filter(|near| *near != name) {
            _ if self.frame.find(name).is_some() => format!("to call a closure, write `{name}.call(…)`"),
            _ if let Some(hint) = name_hint(name) => hint.to_owned(),
            _ if scripts.host.named(Form::Getter, name).next().is_some() => {
                format!("`{name}` is a property: leave out the brackets")
            }
            _ if scripts.library.named_functions().any(is_in_a_pack) => {
                "it is private to another pack, which can share it by listing it in `offers`".to_owned()
            }
            Some(near) => format!("did you mean `{near}`?"),
            None => "define it with `fn`, or look it up in the script reference".to_owned(),
        };
        self.undefined(name, at, format!("unknown function `{name}`"), help)
    }
}
