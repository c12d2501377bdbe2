//! The methods of arrays and maps that take a closure, and sorting.
//!
//! They give what Rhai's own do. Those would not count their work, and some swallow a closure's
//! errors, or silently leave the order alone when a comparer returns a float.

use std::any::TypeId;
use std::sync::Arc;

use rhai::{Array, Dynamic, EvalAltResult, FnPtr, Map, Module, NativeCallContext, Position};

use super::closures::Callable;
use super::{RhaiResult, Scripts, bindings, guard};
use crate::script::linking::methods::{CHANGERS, WALKS};
use crate::script::runtime::heap::tag;
use crate::script::runtime::messages;
use crate::script::runtime::sorter::{self, Sortable, Sorter};

/// Each method, with the types that it takes.
pub(super) fn signatures() -> Vec<(&'static str, Vec<TypeId>)> {
    let [array, map, function] = [TypeId::of::<Array>(), TypeId::of::<Map>(), TypeId::of::<FnPtr>()];
    let [any, int, text] = [TypeId::of::<Dynamic>(), TypeId::of::<i64>(), TypeId::of::<rhai::ImmutableString>()];
    let walks: Vec<&str> = WALKS.into_iter().filter(|&name| name != "zip").collect();
    let groups: [(&[&str], &[TypeId]); _] = [
        (&walks, &[array, function]),
        (&["zip"], &[array, array, function]),
        (&["reduce", "reduce_rev"], &[array, function, any]),
        (&["find", "find_map", "index_of"], &[array, function, int]),
        (&["sort", "sort_desc", "order", "order_desc", "sum"], &[array]),
        (&["map", "filter", "retain", "drain"], &[map, function]),
        (&["index_of"], &[array, text]),
    ];
    groups.iter().flat_map(|(names, types)| names.iter().map(|&name| (name, types.to_vec()))).collect()
}

pub(super) fn register(module: &mut Module, scripts: &Arc<Scripts>) {
    for (name, types) in signatures() {
        let scripts = Arc::clone(scripts);
        bindings::add_raw(module, name, &types, true, move |context, args| {
            if CHANGERS.contains(&name) && args[0].is_read_only() {
                return Err(EvalAltResult::ErrorNonPureMethodCallOnConstant(name.into(), Position::NONE).into());
            }
            // Rhai would take the text as the name of a function.
            if name == "index_of" && args[1].is_string() {
                let [list, wanted] = [0, 1].map(|place| args[place].clone());
                return context.call_native_fn(name, (list, wanted, 0i64));
            }
            run(&scripts, context, name, args)
        });
    }
}

fn run(
    scripts: &Scripts,
    context: &NativeCallContext<'_>,
    name: &str,
    args: &mut [&mut Dynamic],
) -> RhaiResult<Dynamic> {
    let mut rest: Vec<Dynamic> = args[1..].iter_mut().map(|arg| arg.take()).collect();
    let pointer = (!rest.is_empty()).then(|| rest.remove(usize::from(name == "zip")).cast::<FnPtr>());
    let function = pointer.map(|pointer| Callable::new(scripts, context, pointer));
    if let (Some(function), Ok(mut map)) = (&function, args[0].as_map_mut()) {
        guard::charge(map.len())?;
        return walk_map(name, &mut map, function);
    }
    let items = &mut *args[0].as_array_mut()?;
    let Some(function) = function else {
        return if name == "sum" { items.iter().try_fold(Dynamic::ZERO, add) } else { sort_plainly(name, items) };
    };
    guard::charge(items.len())?;
    match name {
        "sort" | "sort_by" | "order" | "order_by" => sort(name, items, &function),
        "dedup" => dedup(items, &function),
        "find" | "find_map" | "index_of" | "some" | "all" => search(name, items, &function, rest.pop()),
        _ => walk(name, items, &function, rest.pop().unwrap_or_default()),
    }
}

fn holds(value: &Dynamic) -> bool {
    value.as_bool() == Ok(true)
}

fn number(value: &Dynamic, method: &str) -> RhaiResult<f64> {
    let number = value.as_float().or_else(|_| value.as_int().map(|int| int as f64));
    number.map_err(|_| messages::needs_numbers(method).into())
}

fn add(total: Dynamic, more: &Dynamic) -> RhaiResult<Dynamic> {
    let overflow = |x, y| EvalAltResult::ErrorArithmetic(messages::int_failure(x, y, '+'), Position::NONE);
    Ok(match (total.as_int(), more.as_int()) {
        (Ok(x), Ok(y)) => x.checked_add(y).ok_or_else(|| overflow(x, y))?.into(),
        _ => (number(&total, "sum")? + number(more, "sum")?).into(),
    })
}

/// The methods that visit every item. `extra` is the last argument, if there is one.
fn walk(name: &str, items: &mut Array, function: &Callable<'_>, extra: Dynamic) -> RhaiResult<Dynamic> {
    let mut places = 0..items.len();
    let mut call = |index: usize, args| function.call_for(name, args, &mut items[index], Some(index));
    let weighed = |value: Dynamic| guard::weigh(&value).map(|()| value);
    Ok(match name {
        "reduce" => places.try_fold(extra, |total, index| call(index, vec![total]))?,
        "reduce_rev" => places.rev().try_fold(extra, |total, index| call(index, vec![total]))?,
        "for_each" => places.try_for_each(|index| call(index, vec![]).map(drop))?.into(),
        "sum" => places.try_fold(Dynamic::ZERO, |total, index| add(total, &call(index, vec![])?))?,
        "map" => places.map(|index| weighed(call(index, vec![])?)).collect::<RhaiResult<Array>>()?.into(),
        "zip" => {
            let pairs = items.iter_mut().zip(extra.into_array()?).enumerate();
            let zipped = |(index, (item, other)): (usize, (&mut Dynamic, Dynamic))| {
                weighed(function.call_for(name, vec![item.clone(), other], item, Some(index))?)
            };
            pairs.map(zipped).collect::<RhaiResult<Array>>()?.into()
        }
        "min_by" | "max_by" => {
            let mut best = None;
            for index in places {
                let key = number(&call(index, vec![])?, name)?;
                if best.is_none_or(|(_, best)| if name == "min_by" { key < best } else { key > best }) {
                    best = Some((index, key));
                }
            }
            best.map_or(Dynamic::UNIT, |(index, _)| items[index].clone())
        }
        _ => {
            let verdicts: Vec<bool> =
                places.map(|index| Ok(holds(&call(index, vec![])?))).collect::<RhaiResult<_>>()?;
            let those = |items: &Array, wanted: bool| -> Array {
                items
                    .iter()
                    .zip(&verdicts)
                    .filter(|(_, holds)| **holds == wanted)
                    .map(|(item, _)| item.clone())
                    .collect()
            };
            let given = those(items, name != "retain");
            if name != "filter" {
                *items = those(items, name == "retain");
            }
            given.into()
        }
    })
}

/// The methods that stop at the first item that settles them.
fn search(name: &str, items: &mut Array, function: &Callable<'_>, start: Option<Dynamic>) -> RhaiResult<Dynamic> {
    let start = start.map_or(Ok(0), |start| start.as_int())?;
    let start = if start < 0 { (start + items.len() as i64).max(0) } else { start };
    for (index, item) in items.iter_mut().enumerate().skip(start as usize) {
        let value = function.call_for(name, Vec::new(), item, Some(index))?;
        return Ok(match name {
            "find_map" if !value.is_unit() => value,
            "all" if !holds(&value) => Dynamic::FALSE,
            "some" if holds(&value) => Dynamic::TRUE,
            "find" if holds(&value) => item.clone(),
            "index_of" if holds(&value) => Dynamic::from_int(index as i64),
            _ => continue,
        });
    }
    Ok(match name {
        "all" | "some" => (name == "all").into(),
        "index_of" => Dynamic::NEGATIVE_ONE,
        _ => Dynamic::UNIT,
    })
}

fn walk_map(name: &str, map: &mut Map, function: &Callable<'_>) -> RhaiResult<Dynamic> {
    let mut given = Map::new();
    for (key, item) in map.iter_mut() {
        let value = function.call_for(name, vec![key.as_str().into()], item, None)?;
        if name == "map" {
            guard::weigh(&value)?;
            given.insert(key.clone(), value);
        } else if holds(&value) == (name != "retain") {
            given.insert(key.clone(), item.clone());
        }
    }
    if matches!(name, "retain" | "drain") {
        map.retain(|key, _| !given.contains_key(key));
    }
    Ok(given.into())
}

fn compare(method: &str, comparer: &Callable<'_>, pair: [&Dynamic; 2]) -> RhaiResult<Dynamic> {
    guard::charge(1)?;
    pair.iter().try_for_each(|item| guard::weigh_if_interpreted(item, 1))?;
    comparer.call(method, None, pair.map(Dynamic::clone).into())
}

fn dedup(items: &mut Array, is_same: &Callable<'_>) -> RhaiResult<Dynamic> {
    let mut kept = Array::new();
    for item in items.iter() {
        let repeats = kept.last().map_or(Ok(Dynamic::FALSE), |last| compare("dedup", is_same, [last, item]))?;
        if !repeats.as_bool().map_err(|_| messages::BAD_SAMENESS)? {
            kept.push(item.clone());
        }
    }
    *items = kept;
    Ok(Dynamic::UNIT)
}

fn sort(name: &str, items: &mut Array, comparer: &Callable<'_>) -> RhaiResult<Dynamic> {
    let mut sorter = Sorter::default();
    sorter.begin(items.len());
    while let Some(pair) = sorter.question() {
        let order = compare(name, comparer, pair.map(|index| &items[index]))?;
        let overtakes = order.as_bool().or_else(|_| number(&order, name).map(|order| order < 0.0));
        sorter.answer(overtakes.map_err(|_| messages::BAD_ORDER)?);
    }
    Ok(arrange(name, items, &sorter))
}

fn sort_plainly(name: &str, items: &mut Array) -> RhaiResult<Dynamic> {
    let texts: Vec<_> = items.iter().map(|item| item.clone().into_immutable_string().ok()).collect();
    let sortable = |index: usize| match &items[index] {
        item if let Ok(int) = item.as_int() => Sortable::Int(int),
        item if let Ok(float) = item.as_float() => Sortable::Float(float),
        item if let Ok(truth) = item.as_bool() => Sortable::Ordinal(tag::BOOL, truth.into()),
        item if let Ok(character) = item.as_char() => Sortable::Ordinal(tag::CHAR, character.into()),
        item if item.is_unit() => Sortable::Ordinal(tag::UNIT, 0),
        _ => texts[index].as_deref().map_or(Sortable::Other, Sortable::Text),
    };
    let mut sorter = Sorter::default();
    if !sorter.sort(items.len(), name.ends_with("_desc"), sortable) {
        return Err(sorter::UNSORTABLE.into());
    }
    Ok(arrange(name, items, &sorter))
}

/// `sort` changes the array, and `order` gives a new one.
fn arrange(name: &str, items: &mut Array, sorter: &Sorter) -> Dynamic {
    let sorted: Array = sorter.order().iter().map(|&index| items[index].clone()).collect();
    if name.starts_with("order") {
        return sorted.into();
    }
    *items = sorted;
    Dynamic::UNIT
}
