//! Properties, methods and indexes, and assignment to them.
//!
//! Each part of a chain is kept in a slot among the locals while the rest is lowered. If it has
//! changed by then, it is put back where it came from.

use super::Lowerer;
use super::calls::Invocation;
use super::types::Ty;
use super::value::Value;
use crate::script::host::functions::Form;
use crate::script::linking::methods::{CALL, Lending};
use crate::script::syntax::tree::{Access, CallSite, Expr, Link, Node};

/// The right side of an assignment.
pub(super) struct Write<'w> {
    /// The `+` of `+=`.
    pub operator: Option<&'w str>,
    pub value: Value,
    pub at: usize,
}

/// A link, with the values of its arguments or its index.
#[derive(Clone)]
struct Step<'a> {
    link: &'a Link,
    args: Vec<Value>,
}

impl<'a> Lowerer<'a> {
    pub(super) fn lending(&self, root: &Node) -> Lending {
        let Expr::Variable(_) = root.kind else { return Lending::InPlace };
        self.scripts.library.lending(self.frame.function.file, root.at, &self.scripts.host)
    }

    /// As in Rhai, every argument and index of a chain is worked out before its first part is.
    pub(super) fn chain(&mut self, root: &'a Node, links: &'a [Link], write: Option<&Write<'_>>) -> Value {
        let lending = self.lending(root);
        let copy = (lending == Lending::CopyBack).then(|| self.lower(root));
        let step = |link: &'a Link| {
            let args = match &link.access {
                Access::Property(_) => Vec::new(),
                Access::Method(_, args) => self.lower_all(args),
                Access::Index(index) => vec![self.operand(index)],
            };
            Step { link, args }
        };
        let steps: Vec<Step<'a>> = links.iter().map(step).collect();
        let chain = self.scripts.library.files[self.frame.function.file].script.chains.get(&root.at);
        let shares = |step: &Step<'_>| step.args.iter().any(|arg| arg.ty.facts().last_shared.is_some());
        if lending == Lending::InPlace && chain.is_some_and(|chain| chain.is_captured) && steps.iter().any(shares) {
            self.interpret(
                root.at,
                "a closure passed as data to a variable that closures share",
                "use another variable",
            );
        }
        let start = copy.unwrap_or_else(|| self.lower(root));
        let start = self.usable(start, root.at);
        let (value, changed) = self.with_slot(start.clone(), |this, slot| this.follow(slot, &steps, write));
        match lending {
            Lending::CopyBack => self.copy_back(root, start, changed),
            Lending::Copy => {}
            Lending::InPlace => changed.into_iter().for_each(|new| self.replace(root, new)),
        }
        value
    }

    fn copy_back(&mut self, root: &'a Node, start: Value, mut changed: Option<Value>) {
        let Expr::Variable(name) = &root.kind else { return };
        if self.scripts.library.files[self.frame.function.file].script.chains[&root.at].end.is_none() {
            self.interpret(root.at, "brackets round the start of this", "leave them out");
        }
        let now = self.lower(root);
        if self.frame.find(name).is_some() && now != start && !now.is_unknown() && self.code.is_live {
            let message = format!("`{name}` is changed while its own method runs, and that change is lost");
            self.slip(root.at, message, "make the change before or after");
            changed.get_or_insert(start);
        }
        changed.into_iter().for_each(|new| self.replace(root, new));
    }

    fn follow(&mut self, slot: usize, steps: &[Step<'a>], write: Option<&Write<'_>>) -> Value {
        let [step @ Step { link, args }, rest @ ..] = steps else { return self.locals[slot].clone() };
        let owner = self.usable(self.locals[slot].clone(), link.at);
        self.locals[slot] = owner.clone();
        self.uses_data |= link.is_optional;
        if owner.ty.is_either() {
            return self.split_slot(slot, link.at, &|this| this.follow(slot, steps, write));
        } else if link.is_optional && owner.ty.is_unit() {
            return Value::UNIT;
        } else if let (Access::Index(_), true) = (&link.access, args.iter().any(|index| index.ty.is_tagged())) {
            return self.split(&args[0], link.at, &|this, index| {
                this.follow(slot, &[&[Step { link, args: vec![index] }], rest].concat(), write)
            });
        }
        let part = match (&link.access, write) {
            (Access::Method(call, nodes), _) => self.method(slot, call, args, nodes),
            (_, Some(write)) if rest.is_empty() => return self.store(slot, step, write),
            (Access::Property(name), None)
                if self.takes_first_item(rest)
                    && let Some(head) = self.head_of_property(&owner, name, link.at) =>
            {
                head
            }
            (Access::Property(name), _) => self.property(&owner, name, link.at),
            (Access::Index(_), _) => self.index(&owner, &args[0], link),
        };
        if rest.is_empty() {
            return part;
        }
        self.check_write_back(&owner, link, rest);
        let (value, changed) = self.with_slot(part, |this, inner| this.follow(inner, rest, write));
        if let Some(part) = changed {
            self.put_back(slot, step, &part, value.ty == Ty::Nothing);
        }
        value
    }

    fn takes_first_item(&self, steps: &[Step<'a>]) -> bool {
        let [Step { link, args }, ..] = steps else { return false };
        matches!(link.access, Access::Index(_)) && args[0].ty == Ty::Int && self.code.known(args[0].reg()) == Some(0)
    }

    /// After most methods that are not the host's, Rhai assigns to the properties that led there.
    fn check_write_back(&mut self, owner: &Value, link: &Link, rest: &[Step<'a>]) {
        let (Ty::Handle(kind), Access::Property(name)) = (&owner.ty, &link.access) else { return };
        let (library, host) = (&self.scripts.library, &self.scripts.host);
        let is_hosts = |call: &CallSite| {
            let is_known = call.name == "to_string" || host.named(Form::Function, &call.name).next().is_some();
            let file = self.frame.function.file;
            is_known && library.resolve(file, call, host).is_none() && !library.is_member_call(file, call, host)
        };
        let other = rest.iter().find(|step| matches!(&step.link.access, Access::Method(call, _) if !is_hosts(call)));
        if let Some(step) = other.filter(|_| {
            host.named_for(Form::Setter, name, kind.variant)
                .any(|setter| setter.belongs_to(*kind) && !setter.sets_reference())
        }) {
            self.interpret(step.link.at, "a helper called on a property", "pass the number as an argument");
        }
    }

    fn put_back(&mut self, slot: usize, Step { link, args }: &Step<'a>, part: &Value, gives_nothing: bool) {
        let owner = self.locals[slot].clone();
        self.locals[slot] = match (&owner.ty, &link.access) {
            (_, Access::Method(..)) => return,
            (Ty::Map(_), Access::Property(name)) => {
                let key = self.name(name);
                self.replace_entry(&owner, &key, part, link.at)
            }
            (Ty::Map(_), _) => self.replace_entry(&owner, &args[0], part, link.at),
            (ty, Access::Index(_)) if ty.is_list() => self.set_item(&owner, args[0].reg(), part, link.at),
            (Ty::Handle(_), Access::Property(name)) if gives_nothing && !part.is_unknown() => {
                let message = format!("this changes only a copy of `{name}`, which is then dropped");
                return self.warn(link.at, message, "keep the list with `let` first, and change that");
            }
            (Ty::Handle(_) | Ty::Unknown, _) => return,
            _ => self.interpret(link.at, "changing a part of this", "build a new value"),
        };
    }

    /// What an assignment makes of a value.
    pub(super) fn written(&mut self, write: &Write<'_>, old: Value) -> Value {
        let Write { operator: Some(operator), ref value, at } = *write else { return write.value.clone() };
        self.lint_operator(operator, &old, value, at);
        self.split_either(&old, at, &|this, old| match operator {
            "+" if old.ty.is_list() => this.split_either(value, at, &|this, more| match more.ty.is_list() {
                true => this.join_arrays(&old, &more, at),
                false => this.push(&old, &more, None, at),
            }),
            _ => this.binary(operator, old, value.clone(), at),
        })
    }

    fn store(&mut self, slot: usize, Step { link, args }: &Step<'a>, write: &Write<'_>) -> Value {
        let owner = self.locals[slot].clone();
        let key = match (&link.access, &owner.ty) {
            (Access::Property(name), Ty::Map(shape)) => {
                if write.operator.is_none() {
                    self.check_new_key(shape, name, link.at);
                }
                self.name(name)
            }
            (Access::Property(name), _) => return self.set_property(&owner, name, write, link.at),
            _ => args[0].clone(),
        };
        self.locals[slot] = match (&owner.ty, &key.ty) {
            (Ty::Map(_), ty) if ty.is_text() => {
                let old = if write.operator.is_some() { self.entry(&owner, &key, link.at) } else { Value::UNIT };
                let new = self.written(write, old);
                self.set_entry(&owner, &key, &new, link.at)
            }
            (ty, Ty::Int) if ty.is_list() => {
                let old = self.index(&owner, &key, link);
                let new = self.written(write, old);
                self.set_item(&owner, key.reg(), &new, link.at)
            }
            (ty, _) if ty.is_text() => self.interpret(link.at, "changing a part of some text", "build new text"),
            (Ty::Map(_) | Ty::List(_) | Ty::Array(_) | Ty::Int | Ty::Number | Ty::Unknown, _) => {
                self.index(&owner, &key, link)
            }
            _ => {
                let (message, operands) =
                    (format!("{} cannot be indexed", owner.ty.describe()), [owner, key, write.value.clone()]);
                self.fails("$0[$1] = $2", &operands, link.operator_at, message, "only lists and maps take `[…]`")
            }
        };
        Value::NOTHING
    }

    fn method(&mut self, slot: usize, call: &CallSite, args: &[Value], nodes: &[Node]) -> Value {
        let (library, file) = (&self.scripts.library, self.frame.function.file);
        if let Some(id) = library.resolve(file, call, &self.scripts.host) {
            return self.call_helper(id, Some(slot), args.to_vec(), call.at);
        }
        let places: Vec<usize> = [call.at].into_iter().chain(nodes.iter().map(|node| node.at)).collect();
        let is_member = library.is_member_call(file, call, &self.scripts.host);
        let invocation = Invocation { name: &call.name, at: call.at, places: &places, is_member };
        let owner = self.locals[slot].clone();
        match &owner.ty {
            Ty::Map(shape) if call.name != CALL && shape.field(&call.name).ty.members().iter().any(Ty::is_callable) => {
                if !is_member {
                    let what = format!("a closure that may be kept under the name `{}`", call.name);
                    return self.interpret(call.at, what, "choose a key that is no method's name");
                }
                let key = self.name(&call.name);
                let member = self.entry(&owner, &key, call.at);
                self.split_either(&member, call.at, &|this, member| match member.ty {
                    Ty::Function(_) => this.invoke(&call.name, &member, Some(slot), args, call.at),
                    _ => this.call_named(invocation, Some(slot), args),
                })
            }
            _ => self.call_named(invocation, Some(slot), args),
        }
    }
}
