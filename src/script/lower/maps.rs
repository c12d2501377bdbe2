//! Maps: records whose keys are known, and tables that are searched.

use std::collections::BTreeMap;

use super::Lowerer;
use super::lints::slip_of;
use super::types::{Field, Shape, Ty};
use super::value::Value;
use crate::script::host::functions::{Binding, bind};
use crate::script::ir::{Comparison, Op, Reg};
use crate::script::runtime::heap::{Slot, tag};
use crate::script::runtime::{Flow, Runtime};
use crate::script::syntax::tree::Node;
use crate::text::nearest;

impl<'a> Lowerer<'a> {
    pub(super) fn map(&mut self, node: &Node, entries: &'a [(String, Node)]) -> Value {
        self.uses_data = true;
        if let Some(constant) = self.written_value(node) {
            return self.literal(&constant, node.at);
        }
        let values = entries.iter().map(|(key, value)| (key.as_str(), self.operand(value))).collect();
        self.record(values, node.at)
    }

    pub(super) fn record(&mut self, values: BTreeMap<&str, Value>, at: usize) -> Value {
        let slot = |(key, value): (&&str, &Value)| {
            let key = self.name(key).reg();
            self.keyed(key, value)
        };
        let slots: Vec<[Reg; 2]> = values.iter().map(slot).collect();
        let fields = values.into_iter().map(|(key, value)| (key.to_owned(), Field { ty: value.ty, is_sure: true }));
        let map = Value::new(Ty::map(fields.collect(), Ty::Never), self.list_of_slots(&slots, at));
        self.usable(map, at)
    }

    /// A value as the slot of a map.
    pub(super) fn keyed(&mut self, key: Reg, value: &Value) -> [Reg; 2] {
        let [tag, word] = self.pack(value);
        if let Some((key, tag)) = self.code.known(key).zip(self.code.known(tag)) {
            return [self.code.word(Slot { tag, word: 0 }.with_key(key).tag), word];
        }
        let shift = self.code.int(1 << 32);
        let key = self.code.op(Op::IntMul, &[key, shift]);
        [self.code.op(Op::Or, &[key, tag]), word]
    }

    fn find_entry(&mut self, map: &Value, key: &Value, at: usize) -> Reg {
        let find = bind!(|runtime: Runtime, map: u64, key: u64| -> u64 { runtime.find_entry(map, key) });
        let args = [map.reg(), self.as_name(key)];
        self.run("find_entry", &find, &args, at).reg()
    }

    /// The value under a key, or else `()`.
    pub(super) fn entry(&mut self, map: &Value, key: &Value, at: usize) -> Value {
        let Ty::Map(shape) = &map.ty else { return Value::UNKNOWN };
        self.uses_data = true;
        let ty = match self.known_name(key).map(|name| (shape.field(&name), name)) {
            Some((Field { ty: Ty::Never, .. }, name)) => return self.missing_entry(shape, &name, at),
            Some((Field { ty, .. }, name)) if shape.is_exact() => {
                let place = shape.fields.keys().take_while(|other| **other != name).count();
                return self.read_slot(&ty, map.reg(), place * Slot::WORDS);
            }
            Some((Field { ty, is_sure: true }, _)) => ty,
            Some((Field { ty, .. }, _)) => ty.or(&Ty::Unit),
            None => {
                self.check_keys(shape, key, at);
                self.nodes_left -= shape.fields.len() as i64 / 4;
                shape.values().or(&Ty::Unit)
            }
        };
        let place = self.find_entry(map, key, at);
        let value = self.read_slot(&ty, place, 0);
        // In a table of names, it is one of those.
        if let Some((table, &reg)) = self.code.known(map.reg()).zip(value.regs.last()) {
            let slots =
                self.shared.pool.words[table as u32 as usize..].chunks(Slot::WORDS).take((table >> 32) as usize);
            let names = slots.filter(|slot| slot[0] & tag::MASK == tag::TEXT).map(|slot| slot[1]);
            self.code.spellings.insert(reg, names.collect());
        }
        value
    }

    /// A key that this map cannot have. If another map may, the script may be testing for it.
    fn missing_entry(&mut self, shape: &Shape, name: &str, at: usize) -> Value {
        let scripts = || self.scripts.library.files.iter().map(|file| &file.script);
        if scripts().any(|script| script.keys.contains(name) || script.assigned.contains(name)) {
            return Value::NOTHING;
        }
        let help = match slip_of(name, shape.fields.keys().map(String::as_str)) {
            Some(near) => format!("did you mean `{near}`?"),
            None if matches!(name, "len" | "is_empty" | "keys" | "values") => format!("write `{name}()`"),
            None => return Value::NOTHING,
        };
        // A script that tests for the key may mean it to be optional.
        let after = self.text_from(at).trim_start_matches(|c: char| c.is_alphanumeric() || "_\"]) ".contains(c));
        match ["??", "?.", "?[", "== ()", "!= ()"].iter().any(|test| after.starts_with(test)) {
            true => self.warn(at, format!("no map has the key `{name}`"), help),
            false => self.slip(at, format!("this map has no `{name}`"), help),
        }
        Value::UNIT
    }

    /// Warns of a new key that is nearly one which the map has.
    pub(super) fn check_new_key(&mut self, shape: &Shape, name: &str, at: usize) {
        let is_written = self.scripts.library.files.iter().any(|file| file.script.keys.contains(name));
        let keys = shape.fields.keys().map(String::as_str);
        if let Some(near) = slip_of(name, keys).filter(|_| !is_written && !shape.fields.contains_key(name)) {
            self.warn(at, format!("this adds the key `{name}` to the map"), format!("did you mean `{near}`?"));
        }
    }

    /// Warns of a table that is looked up by type, say, and has a key that is nearly one.
    fn check_keys(&mut self, shape: &Shape, key: &Value, at: usize) {
        let Ty::Key(domain) = key.ty else { return };
        let domain = &self.scripts.host.domains[domain];
        for name in shape.fields.keys().filter(|name| !domain.names.contains(name)) {
            let known = domain.names.iter().map(String::as_str).filter(|known| !shape.fields.contains_key(*known));
            if let Some(near) = nearest(name, known.filter(|known| !known.is_empty())) {
                let message = format!("this map has the key `{name}`, which no {} is spelt as", domain.noun);
                self.warn(at, message, format!("did you mean `{near}`?"));
            }
        }
    }

    pub(super) fn set_entry(&mut self, map: &Value, key: &Value, value: &Value, at: usize) -> Value {
        let set = bind!(|runtime: Runtime, map: u64, key: u64, tag: u64, word: u64| -> Flow<u64> {
            runtime.set_entry(map, key, Slot { tag, word })
        });
        self.put_entry(("set_entry", &set), map, key, value, true, at)
    }

    /// The same, but a missing key stays missing.
    pub(super) fn replace_entry(&mut self, map: &Value, key: &Value, value: &Value, at: usize) -> Value {
        let replace = bind!(|runtime: Runtime, map: u64, key: u64, tag: u64, word: u64| -> Flow<u64> {
            runtime.replace_entry(map, key, Slot { tag, word })
        });
        self.put_entry(("replace_entry", &replace), map, key, value, false, at)
    }

    fn put_entry(
        &mut self,
        (name, put): (&str, &Binding<Runtime>),
        map: &Value,
        key: &Value,
        value: &Value,
        adds: bool,
        at: usize,
    ) -> Value {
        let (Ty::Map(shape), true) = (&map.ty, key.ty.is_text()) else { return Value::UNKNOWN };
        self.uses_data = true;
        self.nodes_left -= shape.fields.len() as i64 / 4;
        let ty = match self.known_name(key) {
            Some(name) => {
                let (is_sure, mut fields) = (adds || shape.field(&name).is_sure, shape.fields.clone());
                fields.insert(name, Field { ty: value.ty.clone(), is_sure });
                Ty::map(fields, shape.rest.clone())
            }
            None => shape.with_each(|field| match field.ty {
                Ty::Never if !adds => field,
                _ => Field { ty: field.ty.or(&value.ty), ..field },
            }),
        };
        let (key, [tag, word]) = (self.as_name(key), self.pack(value));
        let map = Value::new(ty, self.make(name, put, &[map.reg(), key, tag, word], at));
        self.usable(map, at)
    }

    /// The entries of both, and those of `over` where they share a key.
    pub(super) fn merge(&mut self, under: &Value, over: &Value, at: usize) -> Value {
        let (Ty::Map(a), Ty::Map(b)) = (&under.ty, &over.ty) else { return Value::UNKNOWN };
        self.uses_data = true;
        let ty = a.zip(b, |a, b| if b.is_sure { b } else { Field { ty: a.ty.or(&b.ty), ..a } });
        let merge = bind!(|runtime: Runtime, under: u64, over: u64| -> Flow<u64> { runtime.merge(under, over) });
        let merged = Value::new(ty, self.make("merge", &merge, &[under.reg(), over.reg()], at));
        self.usable(merged, at)
    }

    /// A method of the map in a slot, if it is one of these and its arguments fit.
    pub(super) fn map_function(&mut self, name: &str, slot: usize, rest: &[Value], at: usize) -> Option<Value> {
        let map = self.locals[slot].clone();
        let Ty::Map(shape) = &map.ty else { return None };
        let (value, changed) = match (name, rest) {
            ("len", []) => (Value::new(Ty::Int, self.length(&map)), None),
            ("is_empty", []) => {
                let length = self.length(&map);
                (Value::new(Ty::Bool, self.code.compare(length, Comparison::Equal, 0)), None)
            }
            ("contains", [key]) if key.ty.is_text() => {
                let has_it = match self.known_name(key).map(|name| shape.field(&name)) {
                    Some(field) if field.is_sure || field.ty == Ty::Never => self.code.settled(field.is_sure),
                    _ => {
                        let place = self.find_entry(&map, key, at);
                        self.code.compare(place, Comparison::NotEqual, 0)
                    }
                };
                (Value::new(Ty::Bool, has_it), None)
            }
            ("get", [key]) if key.ty.is_text() => (self.entry(&map, key, at), None),
            ("set", [key, value]) if key.ty.is_text() => (Value::NOTHING, Some(self.set_entry(&map, key, value, at))),
            ("remove", [key]) if key.ty.is_text() => {
                let remove =
                    bind!(|runtime: Runtime, map: u64, key: u64| -> Flow<u64> { runtime.remove_entry(map, key) });
                let (removed, args) = (self.entry(&map, key, at), [map.reg(), self.as_name(key)]);
                let ty = match self.known_name(key) {
                    Some(name) if shape.rest == Ty::Never => {
                        let mut fields = shape.fields.clone();
                        fields.remove(&name);
                        Ty::map(fields, Ty::Never)
                    }
                    _ => shape.with_each(|field| Field { is_sure: false, ..field }),
                };
                (removed, Some(Value::new(ty, self.make("remove_entry", &remove, &args, at))))
            }
            ("clear", []) => (Value::NOTHING, Some(Value::new(Ty::map(BTreeMap::new(), Ty::Never), self.code.int(0)))),
            ("mixin", [other @ Value { ty: Ty::Map(_), .. }]) => (Value::NOTHING, Some(self.merge(&map, other, at))),
            ("fill_with", [other @ Value { ty: Ty::Map(_), .. }]) => {
                (Value::NOTHING, Some(self.merge(other, &map, at)))
            }
            ("keys", []) => {
                let keys = bind!(|runtime: Runtime, map: u64| -> Flow<u64> { runtime.keys(map) });
                (Value::new(Ty::array(&shape.keys()), self.make(name, &keys, &map.regs, at)), None)
            }
            ("values", []) => {
                let values = bind!(|runtime: Runtime, map: u64| -> Flow<u64> { runtime.values(map) });
                (Value::new(Ty::array(&shape.values()), self.make(name, &values, &map.regs, at)), None)
            }
            _ => return None,
        };
        self.uses_data = true;
        changed.into_iter().for_each(|changed| self.locals[slot] = changed);
        Some(value)
    }
}
