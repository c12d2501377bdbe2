//! The host's functions and properties.

use super::Lowerer;
use super::chains::Write;
use super::findings::UNCOMPILED_HELP;
use super::types::Ty;
use super::value::Value;
use crate::script::host::functions::{Body, Form, Function};
use crate::script::interpreter::catalogue;
use crate::script::ir::{Callee, Class, Inst, Op, Reg};
use crate::script::linking::library::File;
use crate::script::syntax::other_languages::name_hint;
use crate::script::types::{Kind, Type};
use crate::text::{nearest, suggest};

impl Lowerer<'_> {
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
            return Some(self.split(&args[place], at, &|this, number| {
                let mut args = args.clone();
                args[place] = number;
                this.call_host(overloads, args, places, at).unwrap_or(Value::UNKNOWN)
            }));
        }
        self.footprint = self.footprint.with(function.footprint);
        if let Body::Own { code, is_fold } = function.body {
            return Some(self.call_own(code, is_fold, &args, places[1], at));
        }
        let converted = args
            .iter()
            .zip(&function.params)
            .zip(places)
            .map(|((arg, (_, param)), &place)| self.argument(arg, *param, place, at));
        let converted: Vec<Option<Reg>> = converted.collect();
        let Some(regs) = converted.into_iter().collect::<Option<Vec<Reg>>>() else {
            let agree =
                overloads.iter().filter(|other| fits(other, &args)).all(|other| other.returns == function.returns);
            return Some(if agree { self.code.opaque(function.returns.into()) } else { Value::UNKNOWN });
        };
        for (((_, param), &key), arg) in function.params.iter().zip(&regs).zip(&args).filter(|_| function.activates) {
            let Type::Key(domain) = *param else { continue };
            let passed = self.reach.domains.entry(domain).or_default();
            match self.code.known(key) {
                Some(place) => drop(passed.named.insert(place as usize)),
                None if arg.ty == Ty::Text => passed.is_spelt = true,
                None => passed.is_chosen = true,
            }
        }
        let value = self.host_body(function, regs.clone(), at);
        // The game's integers are counts, and its dice stay within their bounds.
        let keeps_sign = !matches!(function.body, Body::Builtin { .. }) || matches!(&*function.name, "min" | "max");
        let numbers = function.params.iter().zip(&args).filter(|(_, arg)| arg.ty.is_numeric());
        let is_natural =
            keeps_sign && numbers.take(2).all(|(_, arg)| self.code.is_natural(arg.regs[arg.regs.len() - 1]));
        if value.ty == Ty::Int && (is_natural || function.name == "abs") {
            self.code.mark_natural(value.reg());
        }
        Some(value)
    }

    fn host_body(&mut self, function: &Function, mut regs: Vec<Reg>, at: usize) -> Value {
        regs.extend(function.bound.map(|word| self.code.word(word)));
        let (returns, site) = (Ty::from(function.returns), function.can_fail.then(|| self.site(at)));
        let name = if function.form == Form::Setter { format!("set_{}", function.name) } else { function.name.clone() };
        let word = match function.body {
            Body::Builtin { primitive: Some(op), .. } => return Value::new(returns, self.code.op(op, &regs)),
            Body::Builtin { code, .. } => return self.code.call(&name, Callee::Builtin(code), &regs, returns, site),
            Body::Game(index) if returns.is_tagged() => {
                self.code.call(&name, Callee::Game(index), &regs, Ty::Int, site).reg()
            }
            Body::Game(index) | Body::Own { code: index, .. } => {
                let call = |this: &mut Self| this.code.call(&name, Callee::Game(index), &regs, returns, site);
                return match function.draw {
                    Some(draw) => self.draw(draw, &regs, at, call),
                    None => call(self),
                };
            }
            Body::Scaled(offset, scale) => {
                let whole = self.code.emit(Class::Int, |reg| Inst::ReadMemory(reg, regs[0], offset));
                let parts = [self.code.op(Op::IntToFloat, &[whole]), self.code.float(scale)];
                return Value::new(returns, if scale == 1.0 { parts[0] } else { self.code.op(Op::FloatDiv, &parts) });
            }
            Body::Constant(word) => self.code.word(word),
            Body::Field(offset) | Body::Lookup(offset) | Body::Indirect { offset, .. } => {
                if let Body::Indirect { table, .. } = function.body {
                    regs[1] = self.code.emit(Class::Int, |reg| Inst::ReadMemory(reg, regs[1], table));
                }
                let index = regs[1..].iter().fold(regs[0], |index, &key| self.code.op(Op::IntAdd, &[index, key]));
                let class = if function.returns == Type::Float { Class::Float } else { Class::Int };
                self.code.emit(class, |reg| Inst::ReadMemory(reg, index, offset))
            }
        };
        self.received(function.returns, word)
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
            Type::Name if value.ty == Ty::Char => Some(self.concatenate(std::slice::from_ref(value), at).reg()),
            Type::Name => Some(self.as_name(value)),
            // The word of `()` is 0.
            Type::Maybe(_) => Some(self.pack(value)[1]),
            _ => Some(value.reg()),
        }
    }

    /// Whether a property that the host lacks may be a key of a map.
    fn may_be_a_key(&self, name: &str) -> bool {
        self.scripts.library.files.iter().any(|file| file.script.uses_maps || file.script.keys.contains(name))
    }

    /// A list that starts as this property does, if the game has a quicker way to one.
    pub(super) fn head_of_property(&mut self, owner: &Value, name: &str, at: usize) -> Option<Value> {
        let Ty::Handle(kind) = owner.ty else { return None };
        let getter = self.scripts.host.named_for(Form::Getter, name, kind.variant).next()?;
        let head = Function { body: Body::Game(getter.head?), ..getter.clone() };
        self.call_host(&[&head], vec![owner.clone()], &[at], at)
    }

    pub(super) fn property(&mut self, owner: &Value, name: &str, at: usize) -> Value {
        let getters: Vec<&Function> = self.scripts.host.named_for(Form::Getter, name, owner.ty.variant()).collect();
        let is_hosts = self.scripts.host.named(Form::Getter, name).next().is_some();
        let (rhais, owners) = (format!("get${name}"), std::slice::from_ref(owner));
        if let Ty::Map(_) = owner.ty {
            let key = self.name(name);
            return self.entry(owner, &key, at);
        } else if owner.is_unknown() {
            if !is_hosts && !catalogue::has(&rhais) && !self.may_be_a_key(name) {
                let known = self.scripts.host.of_form(Form::Getter).map(|getter| getter.name.as_str());
                self.mistake(at, format!("unknown property `{name}`"), suggest(name, known));
            }
            return Value::UNKNOWN;
        } else if let Some(value) = self.call_host(&getters, owners.to_vec(), &[at], at) {
            return value;
        } else if self.rhai_accepts(&rhais, owners) {
            let value = self.list_function(name, owner, &[], at).or_else(|| self.text_function(name, owner, &[], at));
            return value.unwrap_or_else(|| self.interpret(at, format!("`{name}`"), UNCOMPILED_HELP));
        }
        let (message, help) = match &owner.ty {
            &Ty::Handle(kind) => self.unknown_property(kind, name),
            ty => {
                let help = match ty.is_list() {
                    true => "pick an item first, as in `list[0]`, or loop with `for`",
                    false => "look at what comes before the dot",
                };
                (format!("{} has no `{name}`", ty.describe()), name_hint(name).unwrap_or(help).to_owned())
            }
        };
        if matches!(owner.ty, Ty::Handle(_)) && !is_hosts && !catalogue::has(&rhais) && !self.may_be_a_key(name) {
            return self.mistake(at, message, help);
        }
        let line = format!("$0.{name}");
        let is_written = |file: &File| file.script.keys.contains(name) || file.script.assigned.contains(name);
        if matches!(owner.ty, Ty::Handle(_))
            && !is_hosts
            && !catalogue::has(&rhais)
            && !self.scripts.library.files.iter().any(is_written)
        {
            // No other type that the value may have could excuse it.
            self.slip(at, message, help);
            return self.bound_to_fail(&line, owners, at);
        }
        self.fails(&line, owners, at, message, help)
    }

    /// A message and a fix.
    fn unknown_property(&self, kind: Kind, name: &str) -> (String, String) {
        let host = &self.scripts.host;
        let known =
            || host.of_form(Form::Getter).filter(|getter| getter.belongs_to(kind)).map(|getter| getter.name.as_str());
        let help = match host.named(Form::Function, name).find(|method| method.belongs_to(kind)) {
            Some(_) if nearest(name, known()).is_none() => format!("`{name}` is a function: add brackets"),
            None if kind.variant > 0 && nearest(name, known()).is_none() => {
                format!("declare it outside any function: `let {name} = 0;`")
            }
            _ => suggest(name, known()),
        };
        // A global such as `params` is known by its name.
        let global = host.of_form(Form::Global).find(|global| global.returns == Type::Handle(kind));
        let owner = global.map_or_else(|| Ty::Handle(kind).describe(), |global| format!("`{}`", global.name));
        (format!("{owner} has no `{name}`"), help)
    }

    pub(super) fn set_property(&mut self, owner: &Value, name: &str, write: &Write<'_>, at: usize) -> Value {
        let named = |form| self.scripts.host.named_for(form, name, owner.ty.variant());
        let owned = |function: &&Function| matches!(owner.ty, Ty::Handle(kind) if function.belongs_to(kind));
        let (getter, setters) = (named(Form::Getter).find(owned), named(Form::Setter).filter(owned));
        let (setters, line): (Vec<&Function>, _) = (setters.collect(), format!("$0.{name} = $1"));
        let old = match write.operator.is_some() || getter.is_some() || owner.is_unknown() {
            true => self.property(owner, name, at),
            // Reading it says best what is wrong, but it is the assignment that fails.
            false => self.only_checked(|this| this.property(owner, name, at)),
        };
        if owner.is_unknown() {
            return Value::NOTHING;
        }
        let new = self.written(write, old);
        let new = self.usable(new, at);
        self.split_either(&new, at, &|this, new| {
            let (found, for_truth) = (new.ty.describe(), if new.ty == Ty::Bool { ": use 1 and 0" } else { "" });
            let operands = [owner.clone(), new];
            let (message, help) = match (setters.first(), getter) {
                _ if let Some(nothing) = this.call_host(&setters, operands.to_vec(), &[at, at], at) => return nothing,
                (Some(setter), _) => (
                    format!("`{name}` cannot be set to {found}"),
                    format!("it takes {}{for_truth}", setter.params[1].1.describe()),
                ),
                (None, Some(getter)) if !getter.doc.is_empty() => {
                    (format!("`{name}` cannot be changed"), format!("it can only be read. {}", getter.doc))
                }
                (None, None)
                    if !this.rhai_accepts(&format!("get${name}"), &operands[..1]) && !owner.ty.is_numeric() =>
                {
                    return this.bound_to_fail(&line, &operands, at);
                }
                _ => (format!("`{name}` cannot be changed"), "copy it to a variable with `let`".into()),
            };
            this.fails(&line, &operands, at, message, help)
        })
    }

    /// Reports what is wrong with something, and writes no code for it.
    fn only_checked(&mut self, lower: impl FnOnce(&mut Self) -> Value) -> Value {
        let (mark, locals) = (self.code.mark(), self.locals.clone());
        lower(self);
        self.code.rewind(&mark);
        self.locals = locals;
        Value::UNIT
    }
}
