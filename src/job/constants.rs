//! Gives the members of a push-constant or uniform block their values.

use anyhow::Result;

use super::asked::keys::Pair;
use super::settings::Settings;
use crate::model::axes::count;
use crate::model::shape::{Number, Scalar, Shape, float_bits, ones, set_bits_at};
use crate::simulate::interface::{Resource, Usage};

#[derive(Default)]
pub struct Block {
    pub words: Vec<u32>,
    pub addresses: Vec<AddressMember>,
    /// The members that the shader reads, and nothing sets.
    pub missing: Vec<String>,
}

/// A member that is to hold a buffer's address.
pub struct AddressMember {
    pub offset: u32,
    /// From the block's name on.
    pub path: String,
    /// What it points to, if its type says.
    pub shape: Option<Shape>,
    pub usage: Usage,
}

/// Whether a name stands for the member at this path, as `pos` and `light.pos` do for `scene.light.pos`.
fn names(name: &str, path: &str) -> bool {
    path.strip_suffix(name)
        .is_some_and(|before| before.is_empty() || before.ends_with('.'))
}

pub fn fill(resource: &Resource, settings: &mut Settings) -> Result<Block> {
    let bytes = resource.shape.bytes();
    let mut filler = Filler {
        resource,
        settings,
        is_set: vec![false; bytes as usize],
        is_read: vec![false; bytes as usize],
        block: Block {
            words: vec![0; bytes.div_ceil(4) as usize],
            ..Block::default()
        },
    };
    for range in &resource.usage.loads {
        filler.is_read[range.start.min(bytes) as usize..range.end.min(bytes) as usize].fill(true);
    }
    // DXC's block of loose globals has a name that no source has.
    let name = Some(resource.name.as_str()).filter(|it| !it.starts_with('$'));
    let name = name.unwrap_or_default();
    filler.walk(&resource.shape, 0, name, name)?;
    filler.block.missing.dedup();
    Ok(filler.block)
}

struct Filler<'a> {
    resource: &'a Resource,
    settings: &'a mut Settings,
    /// By byte.
    is_set: Vec<bool>,
    is_read: Vec<bool>,
    block: Block,
}

impl Filler<'_> {
    /// `member` is the path of the member that this is, or is an element of.
    fn walk(&mut self, shape: &Shape, offset: u32, path: &str, member: &str) -> Result<()> {
        for setting in self.settings.take(|name| names(name, path)) {
            self.set(shape, offset, &setting)?;
        }
        let is_wanted = |filler: &Self| {
            let is = |all: &[bool]| all.get(offset as usize) == Some(&true);
            is(&filler.is_read) && !is(&filler.is_set)
        };
        if let Some(address) = self
            .address(shape, offset, path)
            .filter(|_| is_wanted(self))
        {
            self.block.addresses.push(address);
            return Ok(());
        }
        match shape {
            Shape::Struct(members) => {
                for inner in members {
                    let name = match (inner.name.as_str(), members.len()) {
                        ("", 1) if !path.is_empty() => String::new(),
                        ("", _) => {
                            self.settings.has_nameless = true;
                            format!("offset{}", inner.offset)
                        }
                        (name, _) => name.into(),
                    };
                    let path = [path, &name].join(".");
                    let path = path.trim_matches('.');
                    self.settings.settable.push(name);
                    self.walk(
                        &inner.shape,
                        offset.saturating_add(inner.offset),
                        path,
                        path,
                    )?;
                }
            }
            Shape::List {
                element,
                stride,
                length,
            } => {
                for index in 0..length.unwrap_or(0) {
                    let offset = offset.saturating_add(index.saturating_mul(*stride));
                    self.walk(element, offset, &format!("{path}[{index}]"), member)?;
                }
            }
            _ if is_wanted(self) => self.block.missing.push(self.shortened(member)),
            _ => {}
        }
        Ok(())
    }

    fn shortened(&self, path: &str) -> String {
        let inner = path
            .strip_prefix(&self.resource.name)
            .and_then(|it| it.strip_prefix('.'));
        inner.unwrap_or(path).into()
    }

    /// HLSL has no pointers, so any 64 bits count that go into an address.
    fn address(&self, shape: &Shape, offset: u32, path: &str) -> Option<AddressMember> {
        let mut usage = None;
        for (_, known) in self
            .resource
            .addresses
            .iter()
            .filter(|it| it.0.contains(&offset))
        {
            usage.get_or_insert_with(Usage::default).add(known);
        }
        let is_whole = |shape: &Shape, bits| matches!(shape, Shape::Scalar(it) if it.width == bits && it.number != Number::Float);
        let is_pair = matches!(shape, Shape::List { element, stride: 4, length: Some(2) } if is_whole(element, 32));
        let target = match shape {
            Shape::Address(target) => target.as_deref().cloned(),
            _ if usage.is_some() && (is_pair || is_whole(shape, 64)) => None,
            _ => return None,
        };
        Some(AddressMember {
            offset,
            path: path.into(),
            shape: target,
            usage: usage.unwrap_or_default(),
        })
    }

    /// The values go in the order of memory. One value stands for all.
    fn set(&mut self, shape: &Shape, offset: u32, setting: &Pair) -> Result<()> {
        let refuse = |why: String| setting.refuse(why);
        let mut scalars = Vec::new();
        shape.visit(
            offset.into(),
            self.is_set.len() as u64,
            &mut |at, scalar| scalars.push((at, scalar)),
        );
        scalars.sort_by_key(|&(at, _)| at);
        let parts = setting
            .value
            .split([',', ' ', '[', ']', '(', ')', '{', '}']);
        let values: Vec<_> = parts.filter(|it| !it.is_empty()).collect();
        if setting.value.contains('=') {
            return Err(refuse(
                "it takes only numbers; give each constant a --set of its own".into(),
            ));
        }
        if values.len() != 1 && values.len() != scalars.len() {
            return Err(refuse(match scalars.len() {
                1 => format!("it takes one value, and has been given {}", values.len()),
                all => format!(
                    "it takes {all} values, or one for all, and has been given {}",
                    values.len()
                ),
            }));
        }
        for ((at, scalar), value) in scalars.into_iter().zip(values.iter().cycle()) {
            let bits = parse(value, scalar).map_err(refuse)?;
            set_bits_at(&mut self.block.words, at as usize, scalar.width, bits);
            self.is_set[at as usize..][..scalar.width as usize / 8].fill(true);
        }
        Ok(())
    }
}

/// As a shader's source would have it, or as a count such as 2^20.
pub fn parse(text: &str, scalar: Scalar) -> Result<u64, String> {
    let text = text.trim().to_lowercase();
    let bits = match (text.as_str(), scalar.number) {
        ("true", Number::Unsigned | Number::Signed) => Some(1),
        ("false", Number::Unsigned | Number::Signed) => Some(0),
        (_, Number::Float) => number(&text).map(|it| float_bits(it, scalar.width)),
        (_, number) => {
            let half = 1 << (scalar.width - 1);
            let range = if number == Number::Signed {
                -half..half
            } else {
                0..2 * half
            };
            let digits = text
                .trim_start_matches('-')
                .trim_end_matches('u')
                .trim_end_matches(".0");
            let size = count::parse(digits).ok().map(i128::from);
            let value = size.map(|size| if text.starts_with('-') { -size } else { size });
            value
                .filter(|it| range.contains(it))
                .map(|it| it as u64 & ones(scalar.width))
        }
    };
    bits.ok_or_else(|| format!("`{text}` is no {scalar}"))
}

pub fn number(text: &str) -> Option<f64> {
    match text.trim() {
        "true" => Some(1.0),
        "false" => Some(0.0),
        text => (text.parse().ok())
            .or_else(|| count::parse(text).ok().map(|it| it as f64))
            .or_else(|| text.strip_suffix(['f', 'u'])?.parse().ok()),
    }
}
