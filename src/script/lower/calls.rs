//! Calls by name: to helpers, to the host, and to Rhai's own functions.

use super::Lowerer;
use super::value::{Ty, Value};
use crate::script::api::{Body, Form, Function, Type};
use crate::script::habits::name_hint;
use crate::script::ir::{Callee, Class, Inst, Op, Reg};
use crate::script::syntax::{CallSite, Expr, Node, SAY, Style};
use crate::text::{nearest, plural};

/// Rhai's own functions that take a value of any type.
const UNIVERSAL: [&str; 5] = ["to_string", "to_debug", "type_of", "call", "Fn"];

impl<'a> Lowerer<'a> {
    /// As in Rhai, a variable that is the first argument is read after the others are worked out.
    pub(super) fn arguments(&mut self, args: &'a [Node]) -> Vec<Value> {
        match args {
            [first @ Node { kind: Expr::Variable(_), .. }, rest @ ..] => {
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
            let known = library.replaceable_names();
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
        let places: Vec<usize> = args.iter().map(|arg| arg.at).collect();
        let result = self.call_named(&call.name, values, &places, call.at);
        args.first().inspect(|first| self.may_have_changed(first, &result));
        result
    }

    /// After a call that only the interpreter can make, nothing is known of an array passed to it.
    pub(super) fn may_have_changed(&mut self, passed: &Node, result: &Value) {
        if let Expr::Variable(name) = &passed.kind
            && let Some(slot) = self.frame.slot(name)
            && result.is_unknown()
            && !self.frame.locals[slot].ty.is_scalar()
        {
            self.frame.locals[slot] = Value::UNKNOWN;
        }
    }

    /// Calls a function that is not a script's. `places` has the offset of each argument.
    pub(super) fn call_named(&mut self, name: &str, args: Vec<Value>, places: &[usize], at: usize) -> Value {
        let args: Vec<Value> = args.into_iter().zip(places).map(|(arg, &at)| self.usable(arg, at)).collect();
        let overloads: Vec<&Function> = self.scripts.host.named(Form::Function, name).collect();
        let on_a_handle = args.first().is_some_and(|first| matches!(first.ty, Ty::Handle(_)));
        let in_interpreter = UNIVERSAL.contains(&name) || (self.interpreter_names.contains(name) && !on_a_handle);
        let is_ambiguous = in_interpreter && args.first().is_some_and(Value::is_unknown);
        if let Some(result) = self.list_function(name, &args, at) {
            return result;
        }
        if !is_ambiguous && let Some(result) = self.call_host(&overloads, args.clone(), places, at) {
            return result;
        }
        if name == "to_string" && args.len() == 1 {
            return self.concatenate(&args, at);
        }
        let wrong_use_of_host =
            !overloads.is_empty() && args.first().is_none_or(|first| first.ty.is_numeric() || first.ty == Ty::Bool);
        if in_interpreter && !wrong_use_of_host {
            return self.interpret(at, format!("`{name}`"), "write it with `for`, `if` and `switch`");
        }
        self.bad_call(name, &overloads, &args, at)
    }

    fn bad_call(&mut self, name: &str, overloads: &[&Function], args: &[Value], at: usize) -> Value {
        let (scripts, file) = (self.scripts, self.frame.function.file);
        let helper = scripts.library.lookup_any_arity(file, name).map(|id| scripts.library.definition(id));
        // What comes before the dot is no argument to whoever wrote it.
        let before = &scripts.library.files[file].script.source.text[..at];
        let receivers =
            usize::from(before.trim_end().ends_with('.') && !before.trim_end().ends_with("..") && !args.is_empty());
        let given = plural((args.len() - receivers) as u64, "argument");
        if let Some(helper) = helper.filter(|_| overloads.is_empty()) {
            let signature = format!("{name}({})", helper.params.join(", "));
            let message = if helper.params.len() == args.len() {
                format!("`{name}` is a helper, not a method")
            } else {
                format!("`{name}` cannot take {given}")
            };
            return self.mistake(at, message, format!("write `{signature}`"));
        }
        if name == SAY {
            return self.mistake(
                at,
                "`say` takes one piece of text, and is a statement of its own",
                "write say(`${unit.name} shivers`);",
            );
        }
        if overloads.is_empty() {
            let own = scripts.library.visible(file).map(|id| scripts.library.definition(id).name.as_str());
            let host = scripts.host.of_form(Form::Function).map(|function| function.name.as_str());
            let near = nearest(name, own.chain(host).chain([SAY]))
                .or_else(|| nearest(name, self.interpreter_names.iter().map(String::as_str)));
            let help = match near.filter(|near| *near != name) {
                _ if let Some(hint) = name_hint(name) => hint.to_owned(),
                _ if scripts.host.named(Form::Getter, name).next().is_some() => {
                    format!("`{name}` is a property: leave out the brackets")
                }
                _ if scripts.library.named_functions().any(|id| scripts.library.definition(id).name == name) => {
                    "it is private to another pack, which can share it by listing it in `offers`".to_owned()
                }
                Some(near) => format!("did you mean `{near}`?"),
                None => "define it with `fn`, or look it up in the script reference".to_owned(),
            };
            return self.undefined(name, at, format!("unknown function `{name}`"), help);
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
        let help = same_count.or(overloads.last()).map(describe).unwrap_or_default();
        if same_count.is_none() {
            return self.mistake(at, format!("`{name}` cannot take {given}"), help);
        }
        let found: Vec<String> = args.iter().map(|arg| arg.ty.describe()).collect();
        let (owner, found) = found.split_at(receivers);
        let owner: String = owner.iter().map(|owner| format!(" on {owner}")).collect();
        let found = if found.is_empty() { "be used".to_owned() } else { format!("take {}", found.join(", ")) };
        self.type_mistake(at, format!("`{name}`{owner} cannot {found}"), help)
    }

    /// Calls the first overload that fits the arguments, if one does.
    pub(super) fn call_host(
        &mut self,
        overloads: &[&Function],
        args: Vec<Value>,
        places: &[usize],
        at: usize,
    ) -> Option<Value> {
        let fits = |function: &&&Function, args: &[Value]| {
            function.params.len() == args.len()
                && args.iter().zip(&function.params).all(|(arg, (_, param))| arg.ty.fits(*param))
        };
        let function = *overloads.iter().find(|function| fits(function, &args))?;
        // Whether a number is an integer may decide the overload.
        let as_ints: Vec<Value> = args
            .iter()
            .map(|arg| if arg.ty == Ty::Number { Value::new(Ty::Int, arg.regs[1]) } else { arg.clone() })
            .collect();
        if let Some(place) = args.iter().position(|arg| arg.ty == Ty::Number)
            && overloads
                .iter()
                .find(|function| fits(function, &as_ints))
                .is_some_and(|other| !std::ptr::eq(*other, function))
        {
            return Some(self.split(&args[place], |this, number| {
                let mut args = args.clone();
                args[place] = number;
                this.call_host(overloads, args, places, at).unwrap_or(Value::UNKNOWN)
            }));
        }
        self.footprint = self.footprint.with(function.footprint);
        let converted = args
            .iter()
            .zip(&function.params)
            .zip(places)
            .map(|((arg, (_, param)), &place)| self.argument(arg, *param, place, at));
        let converted: Vec<Option<Reg>> = converted.collect();
        let Some(mut regs) = converted.into_iter().collect::<Option<Vec<Reg>>>() else {
            let agree =
                overloads.iter().filter(|other| fits(other, &args)).all(|other| other.returns == function.returns);
            return Some(if agree { self.code.opaque(function.returns.into()) } else { Value::UNKNOWN });
        };
        regs.extend(function.bound.map(|word| self.code.constant(Class::Int, word)));
        let (returns, site) = (Ty::from(function.returns), function.can_fail.then(|| self.site(at)));
        Some(match function.body {
            Body::Builtin { primitive: Some(op), .. } => Value::new(returns, self.code.op(op, &regs)),
            Body::Builtin { code, .. } => self.code.call(Callee::Builtin(code), &regs, returns, site),
            Body::Game(index) => {
                let call = |this: &mut Self| this.code.call(Callee::Game(index), &regs, returns, site);
                match function.draw {
                    Some(draw) => self.draw(draw, &regs, at, call),
                    None => call(self),
                }
            }
            Body::Constant(word) => {
                let word = self.code.constant(Class::Int, word);
                self.code.typed(returns, &[word])
            }
            Body::Scaled(offset, scale) => {
                let whole = self.code.emit(Class::Int, |reg| Inst::ReadMemory(reg, regs[0], offset));
                let parts = [self.code.op(Op::IntToFloat, &[whole]), self.code.float(scale)];
                Value::new(returns, self.code.op(Op::FloatDiv, &parts))
            }
            Body::Field(offset) | Body::Lookup(offset) => {
                let index = regs[1..].iter().fold(regs[0], |index, &key| self.code.op(Op::IntAdd, &[index, key]));
                let word = self.code.emit(Class::Int, |reg| Inst::ReadMemory(reg, index, offset));
                self.code.typed(returns, &[word])
            }
        })
    }

    /// A value that fits `wanted`, as the host takes it. `None` if it is not known.
    pub(super) fn argument(&mut self, value: &Value, wanted: Type, at: usize, call: usize) -> Option<Reg> {
        match wanted {
            _ if value.is_unknown() => None,
            Type::Float => Some(self.code.as_float(value)),
            Type::Key(domain) => self.as_key(value, domain, at, call),
            Type::Text => {
                self.interpret(at, "text for the host", "only the interpreter can pass it");
                None
            }
            _ => Some(value.reg()),
        }
    }
}
