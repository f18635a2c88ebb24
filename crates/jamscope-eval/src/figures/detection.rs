//! Detection against the jammer's strength, as lines of a chart.

use super::{Line, Stroke};
use crate::Interval;
use crate::detection::Point;

impl Point {
    /// A share against the jammer's level, as a line of this name in a panel for each attack.
    pub fn lines(points: &[Self], name: &str, share: impl Fn(&Self) -> Interval) -> Vec<Line> {
        let line = |points: &[Self]| Line {
            panel: points[0].attack.name().into(),
            name: name.into(),
            stroke: Stroke::Measured,
            points: points.iter().map(|point| (point.level_db, share(point))).collect(),
        };
        points.chunk_by(|a, b| a.attack == b.attack).map(line).collect()
    }
}
