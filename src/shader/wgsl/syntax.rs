//! The source as a tree.

use super::tokens::Remark;

/// Of two operands, the earlier kind is converted to the later.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scalar {
    Bool,
    /// A whole number with no suffix, which WGSL gives whatever type it meets.
    Literal,
    Int,
    Uint,
    Float,
    Half,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Type<'a> {
    /// With its count of components.
    Number(Scalar, u8),
    /// A buffer has no length.
    Array(Box<Type<'a>>, Option<Expression<'a>>),
    Struct(&'a str),
    /// Of no result, or of something that the shader around an export declares.
    Unknown,
}

pub const BOOL: Type = Type::Number(Scalar::Bool, 1);
pub const UINT: Type = Type::Number(Scalar::Uint, 1);

impl<'a> Type<'a> {
    /// That of a word such as `uint` or `float3`.
    pub fn of_number(word: &str) -> Option<Self> {
        let stem = word.trim_end_matches(['2', '3', '4']);
        let scalar = match stem {
            "bool" => Scalar::Bool,
            "int" => Scalar::Int,
            "uint" => Scalar::Uint,
            "float" => Scalar::Float,
            "half" | "float16_t" => Scalar::Half,
            _ => return None,
        };
        Some(Self::Number(
            scalar,
            word[stem.len()..].parse().unwrap_or(1),
        ))
    }

    pub fn element(&self) -> Self {
        match self {
            Self::Array(element, _) => (**element).clone(),
            Self::Number(scalar, _) => Self::Number(*scalar, 1),
            Self::Struct(_) | Self::Unknown => Self::Unknown,
        }
    }

    /// The same but for the lengths of arrays.
    pub fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Array(a, _), Self::Array(b, _)) => a.is_like(b),
            _ => self == other,
        }
    }
}

impl Scalar {
    pub fn in_wgsl(self, components: u8) -> String {
        let (name, letter) = match self {
            Self::Bool => ("bool", "<bool>"),
            Self::Literal | Self::Int => ("i32", "i"),
            Self::Uint => ("u32", "u"),
            Self::Float => ("f32", "f"),
            Self::Half => ("f16", "h"),
        };
        match components {
            1 => name.into(),
            _ => format!("vec{components}{letter}"),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Expression<'a> {
    Number(&'a str),
    Name(&'a str),
    Unary(&'a str, Box<Self>),
    Binary(&'a str, Box<Self>, Box<Self>),
    /// Also a conversion, and `?:` as `select`.
    Call(&'a str, Vec<Self>),
    Index(Box<Self>, Box<Self>),
    Member(Box<Self>, &'a str),
    /// `{ a, b }`
    List(Vec<Self>),
    /// `x++`
    Increment(Box<Self>),
}

impl<'a> Expression<'a> {
    /// The variable that it is a part of.
    pub fn root(&self) -> Option<&'a str> {
        match self {
            Self::Name(name) => Some(name),
            Self::Index(whole, _) | Self::Member(whole, _) => whole.root(),
            _ => None,
        }
    }
}

/// Its name and its arguments.
pub type Attribute<'a> = (&'a str, Vec<Expression<'a>>);

#[derive(Clone, Debug)]
pub struct Variable<'a> {
    pub attributes: Vec<Attribute<'a>>,
    /// Such as `const`, `inout` and `StructuredBuffer`.
    pub qualifiers: Vec<&'a str>,
    pub ty: Type<'a>,
    pub name: &'a str,
    pub value: Option<Expression<'a>>,
}

impl Variable<'_> {
    pub fn is(&self, qualifier: &str) -> bool {
        self.qualifiers.contains(&qualifier)
    }

    pub fn is_output(&self) -> bool {
        self.is("out") || self.is("inout")
    }
}

pub type Block<'a> = Vec<Statement<'a>>;

#[derive(Debug)]
pub enum Statement<'a> {
    Remark(Remark<'a>),
    Declare(Variable<'a>),
    /// With the operator in front of its `=`, if it has one.
    Assign(Expression<'a>, &'a str, Expression<'a>),
    Call(Expression<'a>),
    If(Expression<'a>, Block<'a>, Block<'a>),
    Loop(Loop<'a>),
    Block(Block<'a>),
    Return(Option<Expression<'a>>),
    Break,
}

#[derive(Debug)]
pub struct Loop<'a> {
    /// `[unroll]`, `[loop]`, or `[peel(N)]` for one that a driver can tell has at most N passes at the usual width.
    pub hint: Option<Attribute<'a>>,
    pub start: Block<'a>,
    pub condition: Expression<'a>,
    pub step: Block<'a>,
    pub body: Block<'a>,
}

pub struct Function<'a> {
    /// Its name, its attributes and the type of its result.
    pub head: Variable<'a>,
    pub parameters: Vec<Variable<'a>>,
    /// None for one that other WGSL defines.
    pub body: Option<Block<'a>>,
}

pub enum Declaration<'a> {
    Struct(&'a str, Block<'a>),
    Global(Variable<'a>),
    Function(Function<'a>),
}

/// A declaration outside any other, with its comments.
pub struct Item<'a> {
    pub above: Vec<&'a str>,
    pub beside: Option<&'a str>,
    pub declaration: Declaration<'a>,
}

impl<'a> Item<'a> {
    pub fn name(&self) -> &'a str {
        match &self.declaration {
            Declaration::Struct(name, _) => name,
            Declaration::Global(variable) => variable.name,
            Declaration::Function(function) => function.head.name,
        }
    }
}
