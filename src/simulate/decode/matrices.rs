//! Linear algebra. A matrix's scalars are its columns, one after another.

use rspirv::spirv::Op;

use super::basics::{Decoded, Id};
use super::{Decoder, Known};
use crate::simulate::code::Register;
use crate::simulate::rules::{
    self, ADD_FLOATS, DIVIDE_FLOATS, MULTIPLY_FLOATS, NEGATE_FLOAT, SUBTRACT_FLOATS,
};

/// The columns of a matrix, or its rows.
type Lines = Vec<Vec<Register>>;

fn transposed(lines: &Lines) -> Lines {
    let length = lines.first().map_or(0, Vec::len);
    let across = |index| lines.iter().map(|line: &Vec<_>| line[index]).collect();
    (0..length).map(across).collect()
}

fn without<T: Clone>(all: &[T], index: usize) -> Vec<T> {
    [&all[..index], &all[index + 1..]].concat()
}

impl Decoder<'_> {
    pub fn matrices(&mut self, op: Op, _: Id, operands: &[Id]) -> Known {
        let (rows, columns, first) = match (op, operands) {
            (Op::Transpose, &[a]) => return Ok(Some(transposed(&self.columns(a)?).concat())),
            (Op::MatrixTimesVector | Op::MatrixTimesMatrix, &[a, b]) => {
                (transposed(&self.columns(a)?), self.columns(b)?, a)
            }
            (Op::Dot | Op::VectorTimesMatrix, &[a, b]) => (self.columns(a)?, self.columns(b)?, a),
            (Op::OuterProduct, &[a, b]) => (
                transposed(&self.columns(a)?),
                transposed(&self.columns(b)?),
                a,
            ),
            _ => return Ok(None),
        };
        let (width, mut product) = (self.width_of(first)?, Vec::new());
        for column in &columns {
            product.extend(rows.iter().map(|row| self.dot(width, row, column)));
        }
        Ok(Some(product))
    }

    /// A vector is one column.
    pub fn columns(&self, id: Id) -> Decoded<Lines> {
        let height = self.types.lengths(self.type_of(id)?).pop().unwrap_or(1);
        Ok(self
            .value(id)?
            .chunks(height as usize)
            .map(Vec::from)
            .collect())
    }

    pub fn dot(&mut self, width: u32, a: &[Register], b: &[Register]) -> Register {
        let products = self.paired(MULTIPLY_FLOATS, width, a, b);
        self.reduced(ADD_FLOATS, width, &products)
    }

    pub fn length(&mut self, width: u32, vector: &[Register]) -> Register {
        let square = self.dot(width, vector, vector);
        self.compute(rules::SQUARE_ROOT, width, &[square])
    }

    pub fn cross(&mut self, width: u32, a: &[Register], b: &[Register]) -> Vec<Register> {
        let turned = |vector: &[Register], by| [&vector[by..], &vector[..by]].concat();
        let plus = self.paired(MULTIPLY_FLOATS, width, &turned(a, 1), &turned(b, 2));
        let minus = self.paired(MULTIPLY_FLOATS, width, &turned(a, 2), &turned(b, 1));
        self.paired(SUBTRACT_FLOATS, width, &plus, &minus)
    }

    pub fn determinant(&mut self, width: u32, columns: &Lines) -> Register {
        if let [only] = &columns[..] {
            return only[0];
        }
        let each = |row| self.cofactor(width, columns, 0, row);
        let cofactors: Vec<_> = (0..columns.len()).map(each).collect();
        self.dot(width, &columns[0], &cofactors)
    }

    fn cofactor(&mut self, width: u32, columns: &Lines, column: usize, row: usize) -> Register {
        let others = without(columns, column).into_iter();
        let minor = self.determinant(width, &others.map(|it| without(&it, row)).collect());
        match (column + row) % 2 {
            0 => minor,
            _ => self.compute(NEGATE_FLOAT, width, &[minor]),
        }
    }

    pub fn inverse(&mut self, width: u32, columns: &Lines) -> Vec<Register> {
        let size = columns.len();
        let each = |index| self.cofactor(width, columns, index % size, index / size);
        let adjugate: Vec<_> = (0..size * size).map(each).collect();
        let determinant = self.determinant(width, columns);
        self.paired(DIVIDE_FLOATS, width, &adjugate, &[determinant])
    }
}
