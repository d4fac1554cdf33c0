//! How the bytes of an element are read.

use half::f16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    U8,
    U16,
    F16,
    U32,
    I32,
    F32,
    U64,
}

/// Its components, which lie one after another in little-endian order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Element(pub &'static [Scalar]);

impl Scalar {
    pub fn bytes(self) -> usize {
        match self {
            Self::U8 => 1,
            Self::U16 | Self::F16 => 2,
            Self::U32 | Self::I32 | Self::F32 => 4,
            Self::U64 => 8,
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::F32)
    }

    fn show(self, bits: u64) -> String {
        match self {
            Self::U8 | Self::U32 => format!("{bits} ({bits:#010x})"),
            Self::U16 => format!("{bits} ({bits:#06x})"),
            Self::F16 => format!("{:?} ({bits:#06x})", f16::from_bits(bits as u16).to_f32()),
            Self::I32 => format!("{} ({bits:#010x})", bits as i32),
            Self::F32 => format!("{:?} ({bits:#010x})", f32::from_bits(bits as u32)),
            Self::U64 => format!("{bits} ({bits:#018x})"),
        }
    }
}

impl Element {
    pub fn bytes(self) -> usize {
        self.0.iter().map(|scalar| scalar.bytes()).sum()
    }

    /// The element at an index of an array of them.
    pub fn at(self, array: &[u8], index: u32) -> &[u8] {
        &array[index as usize * self.bytes()..][..self.bytes()]
    }

    /// Each with its bits.
    fn components(self, element: &[u8]) -> impl Iterator<Item = (Scalar, u64)> {
        self.0.iter().scan(element, |rest, &scalar| {
            let bytes = rest.split_off(..scalar.bytes())?.iter().rev();
            let bits = bytes.fold(0, |bits, &byte| bits << 8 | u64::from(byte));
            Some((scalar, bits))
        })
    }

    /// Vulkan doesn't promise the sign of a zero.
    pub fn differ(self, one: &[u8], other: &[u8]) -> bool {
        let mut pairs = self.components(one).zip(self.components(other));
        one != other
            && pairs.any(|((scalar, one), (_, other))| {
                let sign = 1 << (8 * scalar.bytes() - 1);
                let are_zeros = scalar.is_float() && (one | other) & !sign == 0;
                one != other && !are_zeros
            })
    }

    pub fn show(self, element: &[u8]) -> String {
        let each = self.components(element);
        let each: Vec<_> = each.map(|(scalar, bits)| scalar.show(bits)).collect();
        match &each[..] {
            [only] => only.clone(),
            several => format!("[{}]", several.join(", ")),
        }
    }
}
