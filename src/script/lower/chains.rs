//! Properties, methods and indexes, and assignment to them and to variables.

use super::Lowerer;
use super::value::{Ty, Value};
use crate::script::api::{Form, Function, Kind, Type};
use crate::script::habits::name_hint;
use crate::script::syntax::{CallSite, Expr, Link, Node};
use crate::text::{nearest, suggest};

impl<'a> Lowerer<'a> {
    /// As in Rhai, every argument and index of a chain is worked out before its first part is.
    pub(super) fn chain(&mut self, root: &'a Node, links: &'a [Link]) -> Value {
        let link_args = |link: &'a Link| match link {
            Link::Property(..) => Vec::new(),
            Link::Method(_, args) => self.lower_all(args),
            Link::Index(index, _) => vec![self.operand(index)],
        };
        let all_args: Vec<Vec<Value>> = links.iter().map(link_args).collect();
        let mut value = self.operand(root);
        let mut is_property = false;
        for (link, args) in links.iter().zip(all_args) {
            value = self.usable(value, root.at);
            value = match link {
                Link::Property(name, at) => self.property(value, name, *at),
                Link::Index(_, at) => self.index(&value, &args[0], *at),
                Link::Method(call, nodes) => self.method(value, call, args, nodes, is_property),
            };
            is_property = matches!(link, Link::Property(..));
        }
        self.may_have_changed(root, &value);
        value
    }

    fn method(
        &mut self,
        receiver: Value,
        call: &CallSite,
        args: Vec<Value>,
        nodes: &[Node],
        on_property: bool,
    ) -> Value {
        let Some(id) = self.scripts.library.resolve(self.frame.function.file, call, &self.scripts.host) else {
            let places: Vec<usize> = [call.at].into_iter().chain(nodes.iter().map(|node| node.at)).collect();
            return self.call_named(&call.name, [vec![receiver], args].concat(), &places, call.at);
        };
        if on_property && receiver.ty.is_numeric() {
            // Rhai would write `this` back to the property.
            self.interpret(call.at, "a helper called on a property", "pass the number as an argument");
        }
        self.call_helper(id, Some(receiver), args, call.at)
    }

    pub(super) fn property(&mut self, owner: Value, name: &str, at: usize) -> Value {
        let getters: Vec<&Function> = self.scripts.host.named(Form::Getter, name).collect();
        let in_interpreter = self.interpreter_names.contains(&format!("get${name}"));
        if owner.is_unknown() {
            let may_be_a_map = self
                .scripts
                .library
                .files
                .iter()
                .any(|file| file.script.uses_maps || file.script.constant_keys.iter().any(|key| key == name));
            if getters.is_empty() && !in_interpreter && !may_be_a_map {
                let known = self.scripts.host.of_form(Form::Getter).map(|getter| getter.name.as_str());
                self.mistake(at, format!("unknown property `{name}`"), suggest(name, known));
            }
            return Value::UNKNOWN;
        }
        let owners = [owner];
        if let Some(value) =
            self.call_host(&getters, owners.to_vec(), &[at], at).or_else(|| self.list_function(name, &owners, at))
        {
            return value;
        }
        match &owners[0].ty {
            &Ty::Handle(kind) => self.unknown_property(kind, name, at),
            ty if in_interpreter && !ty.is_numeric() => {
                self.interpret(at, format!("`{name}`"), "compare whole names, and loop over lists")
            }
            ty => {
                let help = if ty.is_list() {
                    "pick an item first, as in `list[0]`, or loop with `for`"
                } else {
                    "look at what comes before the dot"
                };
                self.type_mistake(at, format!("{} has no `{name}`", ty.describe()), name_hint(name).unwrap_or(help))
            }
        }
    }

    fn unknown_property(&mut self, kind: Kind, name: &str, at: usize) -> Value {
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
        self.type_mistake(at, format!("{owner} has no `{name}`"), help)
    }

    pub(super) fn assign(&mut self, target: &'a Node, operator: Option<&str>, value: &'a Node, at: usize) -> Value {
        let value = self.lower(value);
        let combine = |this: &mut Self, old: Value| match operator {
            Some(operator) => {
                this.lint_operator(operator, &old, &value, at);
                this.binary(operator, old, value.clone(), at)
            }
            None => value.clone(),
        };
        match &target.kind {
            Expr::Variable(name) if let Some(slot) = self.frame.slot(name) => {
                self.frame.locals[slot] = combine(self, self.frame.locals[slot].clone());
            }
            Expr::Variable(name) | Expr::Global(name) => {
                if !self.non_local(name, target.at).is_unknown() {
                    self.mistake(target.at, format!("`{name}` cannot be changed"), "copy it to a variable with `let`");
                }
            }
            Expr::Chain(root, links) if let [path @ .., Link::Property(name, name_at)] = &links[..] => {
                let owner = self.chain(root, path);
                let owner = self.usable(owner, root.at);
                let old = self.property(owner.clone(), name, *name_at);
                if !old.is_unknown() {
                    let new = combine(self, old);
                    self.set_property(owner, name, new, *name_at);
                }
            }
            other => {
                self.lower(target);
                let changed = self.interpret(at, "changing an array or `this`", "keep the numbers in variables");
                if let Expr::Chain(root, _) = other {
                    self.may_have_changed(root, &changed);
                }
            }
        }
        Value::NOTHING
    }

    fn set_property(&mut self, owner: Value, name: &str, value: Value, at: usize) {
        let value = self.usable(value, at);
        let owned = |setter: &&Function| matches!(owner.ty, Ty::Handle(kind) if setter.belongs_to(kind));
        let setters: Vec<&Function> = self.scripts.host.named(Form::Setter, name).filter(owned).collect();
        let (found, for_truth) = (value.ty.describe(), if value.ty == Ty::Bool { ": use 1 and 0" } else { "" });
        if setters.is_empty() {
            let doc = self
                .scripts
                .host
                .named(Form::Getter, name)
                .find(owned)
                .map(|getter| getter.doc)
                .filter(|doc| !doc.is_empty());
            self.mistake(
                at,
                format!("`{name}` cannot be changed"),
                doc.map_or("copy it to a variable with `let`".into(), |doc| format!("it can only be read. {doc}")),
            );
        } else if self.call_host(&setters, vec![owner, value], &[at, at], at).is_none() {
            self.type_mistake(
                at,
                format!("`{name}` cannot be set to {found}"),
                format!("it takes {}{for_truth}", setters[0].params[1].1.describe()),
            );
        }
    }
}
