//! A picture of a recording, with the verdicts beneath it.

use jamscope::data::Header;
use jamscope::monitor::Step;
use jamscope::{Verdict, class};
use kuva::plot::colormap::ColorMap;
use kuva::render::render::{Primitive, TextAnchor};

use super::picture::{COLOURS, Canvas, Picture};

/// The most columns and rows that are drawn. Past them, neighbours are averaged.
const MAX_COLUMNS: usize = 512;
const MAX_ROWS: usize = 128;
/// The plot's left edge, top, width and height, and the height of the verdicts.
const FRAME: [f64; 4] = [100.0, 44.0, 860.0, 340.0];
const STRIP: f64 = 56.0;
const GREY: [u8; 3] = [190; 3];
const JAMMED: [u8; 3] = [178, 24, 43];
const USER: [u8; 3] = [20, 60, 140];

/// Collects a recording of any length in constant memory, and draws it.
#[derive(Debug, Clone)]
pub struct Waterfall {
    header: Header,
    classes: Vec<String>,
    /// Channels to a row, and slots to a column.
    stacked: usize,
    pooled: u32,
    columns: Vec<Column>,
}

#[derive(Debug, Clone)]
struct Column {
    index: u64,
    time: String,
    slots: u32,
    /// For each row: the sum of its linear power or of its jammed cells, its observed cells, its users.
    cells: Vec<[f32; 3]>,
    /// The slots with each class, and last with none.
    verdicts: Vec<u32>,
}

impl Column {
    fn joined(pair: &[Self]) -> Self {
        let mut sum = pair[0].clone();
        sum.slots += pair[1].slots;
        sum.cells
            .as_flattened_mut()
            .iter_mut()
            .zip(pair[1].cells.as_flattened())
            .for_each(|(a, b)| *a += b);
        sum.verdicts.iter_mut().zip(&pair[1].verdicts).for_each(|(a, b)| *a += b);
        sum
    }
}

impl Waterfall {
    /// Starts on a file, for a model's classes.
    pub fn new(header: &Header) -> Self {
        let stacked = header.labels.len().div_ceil(MAX_ROWS);
        Self {
            header: header.clone(),
            classes: class::NAMES.map(String::from).to_vec(),
            stacked,
            pooled: 1,
            columns: Vec::new(),
        }
    }

    fn rows(&self) -> usize {
        self.header.labels.len().div_ceil(self.stacked)
    }

    fn has_power(&self) -> bool {
        self.header.has_power
    }

    /// A cell's mean power in dB, or its share of jammed slots.
    fn level(&self, [sum, observed, _]: &[f32; 3]) -> f32 {
        if self.has_power() { 10.0 * (sum / observed).log10() } else { sum / observed }
    }

    /// Takes the next slot.
    pub fn push(&mut self, step: &Step) {
        let row = step.row;
        if self.columns.last().is_none_or(|column| column.slots == self.pooled) {
            if self.columns.len() == MAX_COLUMNS {
                self.columns = self.columns.chunks(2).map(Column::joined).collect();
                self.pooled *= 2;
            }
            let cells = vec![[0.0; 3]; self.rows()];
            let verdicts = vec![0; self.classes.len() + 1];
            self.columns.push(Column {
                index: row.index,
                time: row.time.clone(),
                slots: 0,
                cells,
                verdicts,
            });
        }
        let last = self.columns.len() - 1;
        let column = &mut self.columns[last];
        let stacked = self.stacked;
        column.slots += 1;
        column.verdicts[self
            .classes
            .iter()
            .position(|class| class == step.policy)
            .unwrap_or(self.classes.len())] += 1;
        let mut add = |channel: usize, field: usize, value: f32| {
            column.cells[channel / stacked][field] += value
        };
        if row.power.is_empty() {
            row.slot.jammed.iter().for_each(|channel| add(channel, 0, 1.0));
            row.slot.observed.iter().for_each(|channel| add(channel, 1, 1.0));
        }
        for (channel, &db) in row.power.iter().enumerate().filter(|(_, db)| db.is_finite()) {
            add(channel, 0, (db * std::f32::consts::LOG2_10 / 10.0).exp2());
            add(channel, 1, 1.0);
        }
        row.slot.users.iter().for_each(|channel| add(channel, 2, 1.0));
    }

    /// Draws the slots so far.
    pub fn draw(&self, title: &str, _: &super::Findings) -> Picture {
        let [left, top, width, height] = FRAME;
        let mut canvas = Canvas::new(left + width + 170.0, top + height + STRIP + 84.0);
        canvas.text([left, top - 16.0], title, 15, TextAnchor::Start);
        self.draw_cells(&mut canvas);
        self.draw_verdicts(&mut canvas);
        self.draw_axes(&mut canvas);
        Picture(canvas.0)
    }

    /// The left edge and width of each column. The last may hold fewer slots than the rest.
    fn spans(&self) -> impl Iterator<Item = (f64, f64, &Column)> {
        let scale =
            FRAME[2] / self.columns.iter().map(|column| f64::from(column.slots)).sum::<f64>();
        let full = scale * f64::from(self.pooled);
        self.columns.iter().enumerate().map(move |(i, column)| {
            (FRAME[0] + i as f64 * full, scale * f64::from(column.slots), column)
        })
    }

    fn draw_cells(&self, canvas: &mut Canvas) {
        let [left, top, width, height] = FRAME;
        let mut means: Vec<f32> = self
            .columns
            .iter()
            .flat_map(|column| &column.cells)
            .filter(|cell| cell[1] > 0.0)
            .map(|cell| self.level(cell))
            .collect();
        means.sort_by(f32::total_cmp);
        let quantile =
            |q: f32| means.get((q * means.len() as f32) as usize).copied().unwrap_or(0.0);
        // The scale fits the means, but spans enough that noise alone looks flat.
        let (low, high) = if self.has_power() {
            (quantile(0.02), quantile(0.999).max(quantile(0.02) + 15.0))
        } else {
            (0.0, means.last().map_or(1.0, |most| most.max(0.1)))
        };
        let shade = |level: f32| {
            let viridis = ColorMap::Viridis
                .map_rgb(level.clamp(0.0, 1.0).into())
                .filter(|_| self.has_power());
            viridis.map_or(
                JAMMED.map(|part| (255.0 - level * f32::from(255 - part)) as u8),
                <[u8; 3]>::from,
            )
        };

        let tall = height / self.rows() as f64;
        let marks_users = self.header.has_users && self.pooled == 1;
        for (x, wide, column) in self.spans() {
            let colour = |cell: &[f32; 3]| {
                if cell[1] > 0.0 { shade((self.level(cell) - low) / (high - low)) } else { GREY }
            };
            let mut y = top + height;
            for run in column.cells.chunk_by(|a, b| colour(a) == colour(b)) {
                y -= tall * run.len() as f64;
                canvas.fill([x, y, wide, tall * run.len() as f64], colour(&run[0]));
            }
            for (row, _) in
                column.cells.iter().enumerate().filter(|(_, cell)| marks_users && cell[2] > 0.0)
            {
                let y = top + height - (row as f64 + 0.65) * tall;
                canvas.fill(
                    [x + 0.2 * wide, y, 0.6 * wide, 0.3 * tall],
                    if self.has_power() { [255; 3] } else { USER },
                );
            }
        }

        let key = left + width + 16.0;
        for step in 0..60_u8 {
            canvas.fill(
                [key, top + 2.0 * f64::from(step), 14.0, 2.0],
                shade(1.0 - f32::from(step) / 59.0),
            );
        }
        canvas.outline([key, top, 14.0, 120.0]);
        let ends = if self.has_power() {
            [high, low].map(|db| format!("{db:.0} dB"))
        } else {
            [format!("{:.0}% jammed", 100.0 * high).replace("100% ", ""), "free".into()]
        };
        canvas.text([key + 20.0, top + 10.0], &ends[0], 12, TextAnchor::Start);
        canvas.text([key + 20.0, top + 120.0], &ends[1], 12, TextAnchor::Start);
        canvas.key([key, top + 134.0], GREY, "unobserved");
        if marks_users {
            canvas.key(
                [key, top + 154.0],
                if self.has_power() { [255; 3] } else { USER },
                "the network",
            );
        }
    }

    fn draw_verdicts(&self, canvas: &mut Canvas) {
        let [left, top, width, height] = FRAME;
        let names =
            || self.classes.iter().map(String::as_str).chain([Verdict::UNKNOWN]).enumerate();
        let colour = |class: usize, name| match name {
            class::IDLE => [235; 3],
            Verdict::UNKNOWN => [110; 3],
            _ => [1, 3, 5].map(|at| {
                u8::from_str_radix(&COLOURS[class % COLOURS.len()][at..at + 2], 16).unwrap_or(0)
            }),
        };
        let bottom = top + height + 8.0 + STRIP;
        for (x, wide, column) in self.spans() {
            let mut y = bottom;
            for (class, name) in names().filter(|(class, _)| column.verdicts[*class] > 0) {
                let tall = STRIP * f64::from(column.verdicts[class]) / f64::from(column.slots);
                y -= tall;
                canvas.fill([x, y, wide, tall], colour(class, name));
            }
        }
        let seen: Vec<_> = names()
            .filter(|(class, _)| self.columns.iter().any(|column| column.verdicts[*class] > 0))
            .collect();
        for (place, &(class, name)) in seen.iter().rev().take(11).enumerate() {
            canvas.key(
                [left + width + 16.0, bottom - 14.0 - 20.0 * place as f64],
                colour(class, name),
                name,
            );
        }
        canvas.text([left - 8.0, bottom - STRIP / 2.0 + 4.0], "verdict", 13, TextAnchor::End);
        canvas.outline([left, bottom - STRIP, width, STRIP]);
    }

    fn draw_axes(&self, canvas: &mut Canvas) {
        let [left, top, width, height] = FRAME;
        let labels = &self.header.labels;
        let bottom = top + height + 8.0 + STRIP;
        canvas.outline(FRAME);
        for (channel, label) in labels.iter().enumerate().step_by(if labels.len() <= 20 {
            1
        } else {
            round_step(labels.len() / 8)
        }) {
            let y =
                top + height * (1.0 - (channel as f64 + 0.5) / (self.rows() * self.stacked) as f64);
            canvas.outline([left - 4.0, y, 4.0, 0.0]);
            canvas.text([left - 8.0, y + 4.0], label, 11, TextAnchor::End);
        }
        let name =
            if self.header.plan.frequencies().is_some() { "frequency (MHz)" } else { "channel" };
        canvas.0.add(Primitive::Text {
            x: 16.0,
            y: top + height / 2.0,
            content: name.into(),
            size: 13,
            anchor: TextAnchor::Middle,
            rotate: Some(-90.0),
            bold: false,
            color: None,
        });

        for (x, wide, column) in self.spans().step_by(round_step(self.columns.len().div_ceil(7))) {
            let x = if self.pooled == 1 { x + wide / 2.0 } else { x };
            canvas.outline([x, bottom, 0.0, 4.0]);
            canvas.text([x, bottom + 17.0], &column.index.to_string(), 11, TextAnchor::Middle);
            let clock = column.time.rsplit([' ', 'T']).next().unwrap_or_default();
            canvas.text([x, bottom + 31.0], clock, 11, TextAnchor::Middle);
        }
        let pooled = if self.pooled > 1 {
            format!(" (each column is the mean of {})", self.pooled)
        } else {
            String::new()
        };
        canvas.text(
            [left + width / 2.0, bottom + 54.0],
            &format!("slot{pooled}"),
            13,
            TextAnchor::Middle,
        );
    }
}

/// The least of 1, 2, 5, 10, 20, ... that is at least `step`.
fn round_step(step: usize) -> usize {
    let steps = (0..4).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_usize.pow(power)));
    steps.into_iter().find(|&round| round >= step).unwrap_or(step)
}
