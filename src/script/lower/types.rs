//! What is known at load about a script's values.
//!
//! Whatever is in an array or a map carries its own tag, so a type only says which tags can occur,
//! and a value stays as it is under any wider type.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::variables::Mutability;
use crate::script::ir::Class;
use crate::script::limits::Size;
use crate::script::linking::library::FunctionId;
use crate::script::types::{Kind, Type};

/// Past these, a type is taken to be growing without end.
const MAX_DEPTH: usize = 8;
const MAX_PARTS: usize = 20_000;
const MAX_MEMBERS: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Ty {
    /// Only the interpreter can tell. Whatever made it has been reported.
    Unknown,
    /// Differs from path to path in a way that no tag can tell. Harmless until it is used.
    Mixed {
        may_be_nothing: bool,
    },
    /// That of the items of an empty array.
    Never,
    /// What a statement gives, or a branch that was left out.
    Nothing,
    /// `()`, written or found on purpose.
    Unit,
    Bool,
    Int,
    Float,
    Char,
    /// Text that is in the vocabulary.
    Name,
    /// Text that may not be.
    Text,
    Key(usize),
    Handle(Kind),
    /// In the game's memory.
    List(Kind),
    Array(Rc<Ty>),
    Map(Rc<Shape>),
    Function(Rc<Callable>),
    /// Its start, then its end. To Rhai, one with a step is another type, with no `contains`.
    Range {
        inclusive: bool,
        step: Option<i64>,
    },
    /// A tag, then a word: an integer or a float.
    Number,
    /// The same for any other choice of types, each as it is stored, in order.
    Either(Rc<[Ty]>),
}

/// What a map may hold.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Shape {
    pub fields: BTreeMap<String, Field>,
    /// The type under any other key.
    pub rest: Ty,
    facts: Facts,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Field {
    pub ty: Ty,
    /// Whether the key is sure to be there.
    pub is_sure: bool,
}

/// A closure or a helper, as a value. Its word is an array of what it holds.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Callable {
    pub function: FunctionId,
    pub captures: Vec<Capture>,
    facts: Facts,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Capture {
    /// A variable that is still in scope.
    Shared { slot: usize, mutability: Mutability },
    /// The last value of one that no longer is.
    Held(Ty),
    /// A constant, or another name that is no variable.
    Outer,
}

impl Capture {
    pub fn held(&self) -> Option<&Ty> {
        if let Self::Held(ty) = self { Some(ty) } else { None }
    }
}

/// What is true of a type as a whole, kept so that it need not be walked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Facts {
    depth: usize,
    parts: usize,
    pub has_function: bool,
    /// The last of the variables that its closures share.
    pub last_shared: Option<usize>,
}

impl Facts {
    fn and(self, other: Self) -> Self {
        Self {
            depth: self.depth.max(other.depth),
            parts: self.parts + other.parts,
            has_function: self.has_function || other.has_function,
            last_shared: self.last_shared.max(other.last_shared),
        }
    }

    /// Those of something that holds values of these types, or else the type that it comes to.
    fn around<'a>(types: impl Iterator<Item = &'a Ty> + Clone) -> Result<Self, Ty> {
        if let Some(odd) = types.clone().find(|ty| !ty.can_be_stored()) {
            return Err(if *odd == Ty::Unknown { Ty::Unknown } else { Ty::MIXED });
        }
        let inner = types.map(Ty::facts).fold(Self::default(), Self::and);
        let facts = Self { depth: inner.depth + 1, parts: inner.parts + 1, ..inner };
        if facts.depth > MAX_DEPTH || facts.parts > MAX_PARTS { Err(Ty::MIXED) } else { Ok(facts) }
    }
}

impl Shape {
    /// Whether every key is known, and with it the place of each value.
    pub fn is_exact(&self) -> bool {
        self.rest == Ty::Never && self.fields.values().all(|field| field.is_sure)
    }

    pub fn field(&self, key: &str) -> Field {
        self.fields.get(key).cloned().unwrap_or_else(|| Field { ty: self.rest.clone(), is_sure: false })
    }

    /// The type of any of its values.
    pub fn values(&self) -> Ty {
        self.fields.values().fold(self.rest.clone(), |all, field| all.or(&field.ty))
    }

    pub fn keys(&self) -> Ty {
        if self.rest == Ty::Never { Ty::Name } else { Ty::Text }
    }

    /// The map that comes of changing each field, and the rest as a field that is never sure.
    pub fn with_each(&self, change: impl Fn(Field) -> Field) -> Ty {
        self.zip(self, |field, _| change(field))
    }

    /// The same, for the fields of two maps under each key.
    pub fn zip(&self, other: &Self, combine: impl Fn(Field, Field) -> Field) -> Ty {
        let keys = self.fields.keys().chain(other.fields.keys());
        let fields = keys.map(|key| (key.clone(), combine(self.field(key), other.field(key)))).collect();
        let [rest, other_rest] = [self, other].map(|shape| Field { ty: shape.rest.clone(), is_sure: false });
        Ty::map(fields, combine(rest, other_rest).ty)
    }
}

impl Ty {
    pub const MIXED: Self = Self::Mixed { may_be_nothing: false };

    pub fn array(item: &Self) -> Self {
        Facts::around([item].into_iter()).map_or_else(|odd| odd, |_| Self::Array(Rc::new(item.as_item())))
    }

    pub fn map(mut fields: BTreeMap<String, Field>, rest: Self) -> Self {
        fields.values_mut().for_each(|field| field.ty = field.ty.as_item());
        let facts = Facts::around(fields.values().map(|field| &field.ty).chain([&rest]));
        facts.map_or_else(|odd| odd, |facts| Self::Map(Rc::new(Shape { fields, rest: rest.as_item(), facts })))
    }

    pub fn function(function: FunctionId, captures: Vec<Capture>) -> Self {
        let held = captures.iter().filter_map(Capture::held);
        let shared = |capture: &Capture| if let Capture::Shared { slot, .. } = capture { Some(*slot) } else { None };
        let own =
            Facts { has_function: true, last_shared: captures.iter().filter_map(shared).max(), ..Facts::default() };
        let facts = Facts::around(held).map(|facts| facts.and(own));
        facts.map_or_else(|odd| odd, |facts| Self::Function(Rc::new(Callable { function, captures, facts })))
    }

    pub fn facts(&self) -> Facts {
        match self {
            Self::Array(item) => {
                let inner = item.facts();
                Facts { depth: inner.depth + 1, ..inner }
            }
            Self::Map(shape) => shape.facts,
            Self::Function(callable) => callable.facts,
            Self::Either(members) => members.iter().map(Self::facts).fold(Facts::default(), Facts::and),
            _ => Facts { parts: 1, ..Facts::default() },
        }
    }

    pub fn classes(&self) -> Vec<Class> {
        match self {
            Self::Unknown | Self::Mixed { .. } | Self::Never | Self::Nothing | Self::Unit => Vec::new(),
            Self::Bool => vec![Class::Bool],
            Self::Float => vec![Class::Float],
            Self::Number | Self::Either(_) | Self::Range { .. } => vec![Class::Int; 2],
            _ => vec![Class::Int],
        }
    }

    /// The types that a value of this one can have when it runs.
    pub fn members(&self) -> &[Self] {
        match self {
            Self::Never => &[],
            Self::Number => &[Self::Float, Self::Int],
            Self::Either(members) => members,
            only => std::slice::from_ref(only),
        }
    }

    pub fn is_tagged(&self) -> bool {
        matches!(self, Self::Number | Self::Either(_))
    }

    pub fn is_either(&self) -> bool {
        matches!(self, Self::Either(_))
    }

    pub fn is_unit(&self) -> bool {
        matches!(self, Self::Nothing | Self::Unit)
    }

    pub fn is_numeric(&self) -> bool {
        matches!(self, Self::Int | Self::Float | Self::Number)
    }

    pub fn is_text(&self) -> bool {
        matches!(self, Self::Name | Self::Key(_) | Self::Text)
    }

    pub fn is_list(&self) -> bool {
        matches!(self, Self::List(_) | Self::Array(_))
    }

    pub fn is_scalar(&self) -> bool {
        self.is_numeric() || matches!(self, Self::Bool | Self::Char | Self::Name | Self::Key(_) | Self::Handle(_))
    }

    pub fn is_callable(&self) -> bool {
        self.members().iter().all(|member| matches!(member, Self::Function(_)))
    }

    pub fn is_in_heap(&self) -> bool {
        self.members().iter().any(|ty| matches!(ty, Self::Text | Self::Array(_) | Self::Map(_) | Self::Function(_)))
    }

    /// Whether it can be a tag and a word.
    pub fn can_be_stored(&self) -> bool {
        !matches!(self, Self::Unknown | Self::Mixed { .. } | Self::Range { .. })
    }

    pub fn may_be_nothing(&self) -> bool {
        self.members().iter().any(|member| matches!(member, Self::Nothing | Self::Mixed { may_be_nothing: true }))
    }

    /// The type that it has once it has a tag.
    fn stored(&self) -> Self {
        match self {
            Self::Key(_) => Self::Name,
            Self::List(kind) => Self::Array(Rc::new(Self::Handle(*kind))),
            other => other.clone(),
        }
    }

    /// The same, in an array or a map, where nothing is there on purpose.
    pub fn as_item(&self) -> Self {
        if self.may_be_nothing() { self.without_unit().or(&Self::Unit) } else { self.stored() }
    }

    pub fn without_unit(&self) -> Self {
        Self::of_members(self.members().iter().filter(|member| !member.is_unit()).cloned().collect())
    }

    pub fn variant(&self) -> u32 {
        if let Self::Handle(kind) = self { kind.variant } else { 0 }
    }

    /// The type of a list's items.
    pub fn item(&self) -> Self {
        match self {
            Self::List(kind) => Self::Handle(*kind),
            Self::Array(item) => (**item).clone(),
            _ => Self::Unknown,
        }
    }

    /// The size of every value of this type, if they all have the same.
    pub fn fixed_size(&self) -> Option<Size> {
        let is_weightless =
            |ty: &Self| ty.members().iter().all(|ty| !ty.is_text() && !ty.is_list() && !matches!(ty, Self::Map(_)));
        match self {
            Self::Map(shape) if shape.is_exact() && shape.fields.values().all(|field| is_weightless(&field.ty)) => {
                let key_bytes = shape.fields.keys().map(String::len).sum();
                Some(Size { entries: shape.fields.len(), key_bytes, ..Size::default() })
            }
            other => is_weightless(other).then(Size::default),
        }
    }

    /// The type of a value that comes from either of two paths.
    pub fn or(&self, other: &Self) -> Self {
        match (self, other) {
            _ if self == other => return self.clone(),
            (Self::Never, only) | (only, Self::Never) => return only.clone(),
            _ if self.can_be_stored() && other.can_be_stored() => {}
            _ if self.may_be_nothing() || other.may_be_nothing() => return Self::Mixed { may_be_nothing: true },
            (Self::Unknown, _) | (_, Self::Unknown) => return Self::Unknown,
            _ => return Self::MIXED,
        }
        let mut members: Vec<Self> = self.members().iter().map(Self::stored).collect();
        for new in other.members().iter().map(Self::stored) {
            match members.iter_mut().find_map(|member| Some((member.under_one_tag(&new)?, member))) {
                Some((merged, member)) => *member = merged,
                None => members.push(new),
            }
        }
        let is_lost = members.len() > MAX_MEMBERS || !members.iter().all(Self::can_be_stored);
        if is_lost { Self::MIXED } else { Self::of_members(members) }
    }

    /// The type that covers two, if they have the same tag.
    fn under_one_tag(&self, other: &Self) -> Option<Self> {
        Some(match (self, other) {
            _ if self == other => self.clone(),
            _ if self.is_unit() && other.is_unit() => Self::Nothing,
            _ if self.is_text() && other.is_text() => Self::Text,
            (Self::Array(a), Self::Array(b)) => Self::array(&a.or(b)),
            (Self::Map(a), Self::Map(b)) => {
                a.zip(b, |a, b| Field { ty: a.ty.or(&b.ty), is_sure: a.is_sure && b.is_sure })
            }
            _ => return None,
        })
    }

    fn of_members(mut members: Vec<Self>) -> Self {
        members.sort();
        match &members[..] {
            [] => Self::Never,
            [only] => only.clone(),
            [Self::Int, Self::Float] => Self::Number,
            _ => Self::Either(members.into()),
        }
    }

    /// Whether a value of this type can be passed where the host wants `wanted`.
    pub fn fits(&self, wanted: Type) -> bool {
        match (self, wanted) {
            (Self::Unknown, _)
            | (Self::Bool, Type::Bool)
            | (Self::Int, Type::Int)
            | (Self::Char, Type::Text | Type::Name)
            | (_, Type::Any) => true,
            (_, Type::Maybe(kind)) => self.members().iter().all(|ty| ty.is_unit() || ty.fits(Type::Handle(kind))),
            (_, Type::Float) => self.is_numeric(),
            (_, Type::Key(_) | Type::Text | Type::Name) => self.is_text(),
            (Self::Handle(kind), Type::Handle(wanted)) => kind.is_a(wanted),
            _ => false,
        }
    }

    pub fn describe(&self) -> String {
        match self {
            Self::Unknown | Self::Mixed { .. } | Self::Never => "a value".into(),
            Self::Nothing | Self::Unit => "nothing".into(),
            Self::Bool => Type::Bool.describe(),
            Self::Int => "an integer".into(),
            Self::Float => "a float".into(),
            Self::Number => "a number".into(),
            Self::Char => "a character".into(),
            Self::Name | Self::Key(_) | Self::Text => "text".into(),
            Self::Handle(kind) => Type::Handle(*kind).describe(),
            Self::List(_) | Self::Array(_) => "a list".into(),
            Self::Map(_) => "a map".into(),
            Self::Function(_) => "a function".into(),
            Self::Range { .. } => "a range".into(),
            Self::Either(members) => members.iter().rev().map(Self::describe).collect::<Vec<_>>().join(" or "),
        }
    }
}

impl From<Type> for Ty {
    fn from(declared: Type) -> Self {
        match declared {
            Type::Nothing => Self::Nothing,
            Type::Bool => Self::Bool,
            Type::Int => Self::Int,
            Type::Float => Self::Float,
            Type::Name => Self::Name,
            Type::Key(domain) => Self::Key(domain),
            Type::Text | Type::Any => Self::Unknown,
            Type::Maybe(kind) => Self::Handle(kind).or(&Self::Unit),
            Type::Datum => Self::Float.or(&Self::Name).or(&Self::Bool),
            Type::Handle(kind) => Self::Handle(kind),
            Type::List(kind) => Self::List(kind),
        }
    }
}
