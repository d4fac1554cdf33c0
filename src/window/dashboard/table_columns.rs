//! The table's columns, and which of them there is room for.

use egui::{TextStyle, Ui};

use super::table_lines::{Cell, Line, Role};

/// What stands for a ratio and its sign when a column is measured.
const RATIO: &str = "⏶ 0.00x ";
/// In points. The pointer shows the rest of a longer text.
const WIDEST_EXTRA: f32 = 230.0;

pub struct Column {
    pub name: String,
    /// Its place among a line's cells.
    pub cell: usize,
    pub role: Role,
    pub is_numeric: bool,
    longest: String,
}

impl Column {
    /// None if it would tell nothing: no line has anything in it, or it is an extra that all share.
    pub fn of(name: String, role: Role, cell: usize, lines: &[Line]) -> Option<Self> {
        let cells = || lines.iter().map(|line| &line.cells[cell]);
        let is_shared = lines.len() > 1 && cells().all(|it| it.text == lines[0].cells[cell].text);
        let filled = || cells().filter(|cell| !cell.text.is_empty());
        let whole = |cell: &Cell| cell.ratio.map_or("", |_| RATIO).to_owned() + &cell.text;
        let longest = filled().map(whole).max_by_key(String::len)?;
        (role != Role::Extra || !is_shared).then(|| Self {
            is_numeric: filled().all(|cell| starts_with_number(&cell.text)),
            name,
            cell,
            role,
            longest,
        })
    }

    fn width(&self, ui: &Ui) -> f32 {
        let measure = |text: String| {
            let font = TextStyle::Body.resolve(ui.style());
            let colour = ui.visuals().text_color();
            ui.painter().layout_no_wrap(text, font, colour).size().x
        };
        // A text with as many letters may be a little wider.
        let cells = measure(self.longest.clone()) + 5.0;
        let width = cells.max(measure(format!("{} ⏶", self.name))).ceil();
        match self.role {
            Role::Extra => width.min(WIDEST_EXTRA),
            _ => width,
        }
    }
}

/// Such as `16`, `98%` or `6,496 G/s`.
fn starts_with_number(text: &str) -> bool {
    let word = text.trim_end_matches('%').split(' ').next();
    word.is_some_and(|word| word.replace(',', "").parse::<f64>().is_ok())
}

pub struct Fit<'a> {
    /// Each with its width.
    pub shown: Vec<(&'a Column, f32)>,
    /// The leading axes that go into headings, as a count of a line's cells.
    pub folded: usize,
    /// The width of an empty last column, with which a selected row spans the table.
    pub spare: Option<f32>,
}

/// The figures always have their place. The axes fold into headings until the rest fit, and
/// the extras take what is left.
pub fn fit<'a>(ui: &Ui, columns: &'a [Column], gap: f32) -> Fit<'a> {
    let measured = columns.iter().map(|column| (column, column.width(ui)));
    let (extras, mut shown): (Vec<_>, Vec<_>) = measured.partition(|it| it.0.role == Role::Extra);
    let mut room = ui.available_width() + gap - shown.iter().map(|it| it.1 + gap).sum::<f32>();
    let mut folded = 0;
    while room < 0.0 && shown[0].0.role == Role::Axis {
        let (column, width) = shown.remove(0);
        room += width + gap;
        folded = column.cell + 1;
    }
    for (column, width) in extras {
        if width + gap <= room {
            room -= width + gap;
            shown.push((column, width));
        }
    }
    let spare = (room > gap).then_some(room - gap);
    Fit {
        shown,
        folded,
        spare,
    }
}
