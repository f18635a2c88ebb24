//! Line charts with error bars.

use std::ops::RangeInclusive;
use std::path::Path;

use kuva::plot::legend::{LegendEntry, LegendShape};
use kuva::plot::line::{LinePlot, LineStyle};
use kuva::plot::scatter::ScatterPlot;
use kuva::render::figure::Figure;
use kuva::render::layout::Layout;
use kuva::render::plots::Plot;

use super::picture::{COLOURS, Picture};
use crate::{Error, Interval};

/// How a line is drawn.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stroke {
    /// In the next colour, with markers and error bars.
    Measured,
    /// Dashed and black, for a bound.
    Limit,
}

/// One curve of shares from 0 to 1, which are drawn as percentages.
#[derive(Debug, Clone)]
pub struct Line {
    /// The title of the panel that it is in.
    pub panel: String,
    /// Its entry in the legend. Lines of one name look alike in every panel.
    pub name: String,
    /// How it is drawn.
    pub stroke: Stroke,
    /// Its points.
    pub points: Vec<(f64, Interval)>,
}

/// Panels of lines, on common axes.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Chart {
    /// The label of the horizontal axis.
    pub x_label: String,
    /// The label of the vertical axis.
    pub y_label: String,
    /// The lines. Panels and colours come in the order of their first mention.
    pub lines: Vec<Line>,
}

impl Chart {
    /// No lines yet, on axes with these labels.
    pub fn new([x_label, y_label]: [&str; 2]) -> Self {
        Self { x_label: x_label.into(), y_label: y_label.into(), lines: Vec::new() }
    }

    /// Writes `stem.csv`, `stem.svg` and `stem.png`.
    ///
    /// # Errors
    /// If one cannot be written.
    pub fn save(&self, stem: &Path) -> Result<(), Error> {
        let header = ["panel", "line", "x", "mean", "margin95"].map(String::from).into();
        let rows = self.lines.iter().flat_map(|Line { panel, name, points, .. }| {
            points.iter().map(|(x, y)| {
                vec![
                    panel.clone(),
                    name.clone(),
                    x.to_string(),
                    format!("{:.5}", y.mean),
                    format!("{:.5}", y.margin),
                ]
            })
        });
        self.draw().save_with(stem, [header].into_iter().chain(rows))
    }

    /// Draws it.
    pub fn draw(&self) -> Picture {
        let panels = self.distinct(|line| &line.panel);
        let names = self.distinct(|line| &line.name);
        let look = |line: &Line| match line.stroke {
            Stroke::Limit => ("#000000", LineStyle::Custom("9 7".into())),
            Stroke::Measured => (
                COLOURS[names.iter().take_while(|first| first.name != line.name).count()
                    % COLOURS.len()],
                LineStyle::Solid,
            ),
        };
        let points = || self.lines.iter().flat_map(|line| &line.points);
        let x = padded(points().map(|(x, _)| *x), 0.03);
        let y = padded(
            points().flat_map(|(_, y)| [y.mean, y.mean - y.margin.min(0.05)]).map(|y| 100.0 * y),
            0.04,
        );

        let columns = if panels.len() == 4 { 2 } else { panels.len().clamp(1, 3) };
        let mut plots = Vec::new();
        let mut layouts = Vec::new();
        for panel in &panels {
            let lines = self.lines.iter().filter(|line| line.panel == panel.panel);
            plots.push(lines.flat_map(|line| line.plots(look(line))).collect());
            let layout = axes(&x, &y).with_title(&panel.panel).with_title_size(15);
            layouts.push(layout.with_x_label(&self.x_label).with_y_label(&self.y_label));
        }
        let entry = |line: &&Line| {
            let (colour, style) = look(line);
            LegendEntry {
                label: line.name.clone(),
                color: colour.into(),
                shape: LegendShape::Line,
                dasharray: style.dasharray(),
            }
        };
        let figure = Figure::new(panels.len().div_ceil(columns).max(1), columns)
            .with_cell_size(430.0, 320.0)
            .with_spacing(4.0);
        let mut scene = figure
            .with_plots(plots)
            .with_layouts(layouts)
            .with_shared_legend()
            .with_shared_legend_entries(names.iter().map(entry).collect())
            .render();
        // kuva leaves no margin beside the legend.
        scene.width += 12.0;
        Picture(scene)
    }

    /// The first line with each value of a field.
    fn distinct(&self, field: impl Fn(&Line) -> &String) -> Vec<&Line> {
        let mut seen = std::collections::HashSet::new();
        self.lines.iter().filter(|line| seen.insert(field(line))).collect()
    }
}

impl Line {
    /// The mean and its interval at each x, from that x's independent samples.
    pub fn over_runs(
        panel: &str,
        name: &str,
        stroke: Stroke,
        samples: impl IntoIterator<Item = (f64, impl IntoIterator<Item = f64>)>,
    ) -> Self {
        let points = samples.into_iter().map(|(x, runs)| (x, Interval::of(runs))).collect();
        Self { panel: panel.into(), name: name.into(), stroke, points }
    }

    fn plots(&self, (colour, style): (&str, LineStyle)) -> Vec<Plot> {
        let known = || self.points.iter().filter(|(_, y)| y.mean.is_finite());
        let data = || known().map(|(x, y)| (*x, 100.0 * y.mean));
        let line = LinePlot::new()
            .with_data(data())
            .with_color(colour)
            .with_stroke_width(1.6)
            .with_line_style(style);
        let mut markers = ScatterPlot::new().with_data(data()).with_color(colour).with_size(2.6);
        if known().all(|(_, y)| y.margin.is_finite()) {
            markers = markers.with_y_err(known().map(|(_, y)| 100.0 * y.margin));
        }
        // A lone point has no line to show it.
        let marked = self.stroke == Stroke::Measured || self.points.len() == 1;
        [Plot::Line(line)].into_iter().chain(marked.then_some(Plot::Scatter(markers))).collect()
    }
}

/// Axes that span exactly these ranges.
fn axes(x: &RangeInclusive<f64>, y: &RangeInclusive<f64>) -> Layout {
    let layout = Layout::new((*x.start(), *x.end()), (*y.start(), *y.end()))
        .with_label_size(13)
        .with_tick_size(12);
    layout
        .with_x_axis_min(*x.start())
        .with_x_axis_max(*x.end())
        .with_y_axis_min(*y.start())
        .with_y_axis_max(*y.end())
}

/// The range of some values, with a share of it to spare at each end.
fn padded(values: impl Iterator<Item = f64>, spare: f64) -> RangeInclusive<f64> {
    let (low, high) =
        values.fold((f64::NAN, f64::NAN), |(low, high), value| (value.min(low), value.max(high)));
    let spare = if high > low { spare * (high - low) } else { 1.0 };
    if low.is_nan() { 0.0..=1.0 } else { low - spare..=high + spare }
}

/// A table of each panel, with a row for each x and a column for each line.
impl std::fmt::Display for Chart {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        for first in self.distinct(|line| &line.panel) {
            let lines = || self.lines.iter().filter(|line| line.panel == first.panel);
            write!(f, "\n{}: {}, by {}\n{:>6}", first.panel, self.y_label, self.x_label, "")?;
            lines().try_for_each(|line| write!(f, "{:>17}", line.name))?;
            for (x, _) in &first.points {
                write!(f, "\n{x:>6}")?;
                for y in lines().map(|line| line.points.iter().find(|(at, _)| at == x)) {
                    write!(f, "{:>17}", y.map(|(_, y)| y.to_string()).unwrap_or_default())?;
                }
            }
            writeln!(f)?;
        }
        Ok(())
    }
}
