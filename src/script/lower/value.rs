//! What is known at load about a script's value: its type, and the registers that hold it.

use crate::script::api::{Kind, Type};
use crate::script::ir::{Class, Reg};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Ty {
    /// Only the interpreter can tell. Whatever made it has been reported.
    Unknown,
    /// What a statement gives, or a branch that was left out.
    Nothing,
    /// `()`, written on purpose.
    Unit,
    /// Differs from path to path. Harmless until it is used.
    Mixed {
        may_be_nothing: bool,
    },
    Bool,
    Int,
    Float,
    /// An integer on some paths and a float on others: whether it is a float, then its bits.
    Number,
    Name,
    Key(usize),
    Handle(Kind),
    /// In the constant pool if `pooled`, and otherwise in the game's memory.
    List {
        item: Box<Ty>,
        pooled: bool,
    },
    /// An array literal that is not constant, item by item in registers.
    Tuple {
        item: Box<Ty>,
        length: usize,
    },
    /// Its start, then its end. To Rhai, one with a step is another type, with no `contains`.
    Range {
        inclusive: bool,
        step: Option<i64>,
    },
    /// The parts of a string that has not been put together.
    Text(Vec<Ty>),
}

impl Ty {
    pub fn classes(&self) -> Vec<Class> {
        match self {
            Self::Unknown | Self::Nothing | Self::Unit | Self::Mixed { .. } => Vec::new(),
            Self::Bool => vec![Class::Bool],
            Self::Float => vec![Class::Float],
            Self::Int | Self::Name | Self::Key(_) | Self::Handle(_) | Self::List { .. } => vec![Class::Int],
            Self::Number => vec![Class::Bool, Class::Int],
            Self::Range { .. } => vec![Class::Int; 2],
            Self::Tuple { item, length } => item.classes().repeat(*length),
            Self::Text(parts) => parts.iter().flat_map(Self::classes).collect(),
        }
    }

    pub fn is_numeric(&self) -> bool {
        matches!(self, Self::Int | Self::Float | Self::Number)
    }

    pub fn is_name(&self) -> bool {
        matches!(self, Self::Name | Self::Key(_))
    }

    pub fn is_string(&self) -> bool {
        self.is_name() || matches!(self, Self::Text(_))
    }

    pub fn is_list(&self) -> bool {
        matches!(self, Self::List { .. } | Self::Tuple { .. })
    }

    pub fn is_scalar(&self) -> bool {
        self.is_numeric() || self.is_name() || matches!(self, Self::Bool | Self::Handle(_))
    }

    pub fn may_be_nothing(&self) -> bool {
        matches!(self, Self::Nothing | Self::Mixed { may_be_nothing: true })
    }

    /// The type of a value that comes from either of two paths.
    pub fn or(&self, other: &Self) -> Self {
        match (self, other) {
            _ if self == other => self.clone(),
            _ if self.may_be_nothing() || other.may_be_nothing() => Self::Mixed { may_be_nothing: true },
            (Self::Unknown, _) | (_, Self::Unknown) => Self::Unknown,
            _ if self.is_numeric() && other.is_numeric() => Self::Number,
            _ if self.is_name() && other.is_name() => Self::Name,
            _ => Self::Mixed { may_be_nothing: false },
        }
    }

    /// Whether a value of this type can be passed where the host wants `wanted`.
    pub fn fits(&self, wanted: Type) -> bool {
        match (self, wanted) {
            (Self::Unknown, _) | (Self::Bool, Type::Bool) | (Self::Int, Type::Int) => true,
            (_, Type::Float) => self.is_numeric(),
            (_, Type::Key(_) | Type::Text) => self.is_string(),
            (Self::Handle(kind), Type::Handle(wanted)) => kind.is_a(wanted),
            _ => false,
        }
    }

    pub fn describe(&self) -> String {
        match self {
            Self::Unknown | Self::Mixed { .. } => "a value".into(),
            Self::Nothing | Self::Unit => "nothing".into(),
            Self::Bool => Type::Bool.describe(),
            Self::Int => "an integer".into(),
            Self::Float => "a float".into(),
            Self::Number => "a number".into(),
            Self::Name | Self::Key(_) | Self::Text(_) => "text".into(),
            Self::Handle(kind) => Type::Handle(*kind).describe(),
            Self::List { .. } | Self::Tuple { .. } => "a list".into(),
            Self::Range { .. } => "a range".into(),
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
            Type::Text => Self::Unknown,
            Type::Handle(kind) => Self::Handle(kind),
            Type::List(kind) => Self::List { item: Box::new(Self::Handle(kind)), pooled: false },
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Value {
    pub ty: Ty,
    /// One for each of the type's classes.
    pub regs: Vec<Reg>,
}

impl Value {
    pub const UNKNOWN: Self = Self { ty: Ty::Unknown, regs: Vec::new() };
    pub const NOTHING: Self = Self { ty: Ty::Nothing, regs: Vec::new() };

    pub fn new(ty: Ty, reg: Reg) -> Self {
        Self { ty, regs: vec![reg] }
    }

    pub fn reg(&self) -> Reg {
        self.regs[0]
    }

    pub fn is_unknown(&self) -> bool {
        self.ty == Ty::Unknown
    }
}
