//! The few marks that pictures of cells are made of. kuva's heatmap has one layer and one scale.

use kuva::render::color::Color;
use kuva::render::render::{Primitive, Scene, TextAnchor};

use super::picture::{PNG_SCALE, Picture};
use super::wording::harmless;

/// Red, green and blue.
pub(super) type Colour = [u8; 3];

pub(super) const INK: Colour = [60; 3];
pub(super) const WHITE: Colour = [255; 3];
/// The side of a key's patch of colour.
pub(super) const SWATCH: f64 = 14.0;

/// A place, measured from the picture's top left corner.
#[derive(Debug, Clone, Copy)]
pub(super) struct Point {
    pub x: f64,
    pub y: f64,
}

/// A rectangle.
#[derive(Debug, Clone, Copy)]
pub(super) struct Area {
    pub left: f64,
    pub top: f64,
    pub width: f64,
    pub height: f64,
}

impl Area {
    pub(super) fn right(self) -> f64 {
        self.left + self.width
    }

    pub(super) fn bottom(self) -> f64 {
        self.top + self.height
    }

    pub(super) fn centre(self) -> Point {
        Point { x: self.left + self.width / 2.0, y: self.top + self.height / 2.0 }
    }

    pub(super) fn overlaps(self, other: Self) -> bool {
        self.left < other.right()
            && other.left < self.right()
            && self.top < other.bottom()
            && other.top < self.bottom()
    }
}

pub(super) struct Canvas(Scene);

impl Canvas {
    pub(super) fn new(width: f64, height: f64) -> Self {
        let mut scene = Scene::new(width, height);
        scene.font_family = Some("DejaVu Sans, Verdana, sans-serif".into());
        Self(scene)
    }

    pub(super) fn finish(self) -> Picture {
        Picture(self.0)
    }

    pub(super) fn fill(&mut self, area: Area, [r, g, b]: Colour) {
        // Edges on whole pixels of the PNG leave no seams between cells.
        let scale = f64::from(PNG_SCALE);
        // The nudge sends an edge that lies halfway to one side, however it was worked out.
        let snapped = |edge: f64| (edge * scale + 1e-6).round() / scale;
        self.0.add(Primitive::Rect {
            x: snapped(area.left),
            y: snapped(area.top),
            width: snapped(area.right()) - snapped(area.left),
            height: snapped(area.bottom()) - snapped(area.top),
            fill: Color::Rgb(r, g, b),
            stroke: None,
            stroke_width: None,
            opacity: None,
        });
    }

    /// A thin frame. Around an area with no width or no height, that is a line.
    pub(super) fn outline(&mut self, area: Area) {
        self.stroke(area, INK, 1.0);
    }

    pub(super) fn stroke(&mut self, area: Area, [r, g, b]: Colour, thickness: f64) {
        let Area { left, top, .. } = area;
        let right = area.right();
        let bottom = area.bottom();
        self.0.add(Primitive::PolyLine {
            points: vec![(left, top), (right, top), (right, bottom), (left, bottom), (left, top)],
            stroke: Color::Rgb(r, g, b),
            stroke_width: thickness,
            stroke_dasharray: None,
        });
    }

    /// Text whose baseline passes through `at`.
    pub(super) fn text(&mut self, at: Point, text: &str, size: u32, anchor: TextAnchor) {
        self.0.add(lettering(at, text, size, anchor, None));
    }

    /// Text that reads upward, centred on `at`.
    pub(super) fn upright_text(&mut self, at: Point, text: &str, size: u32) {
        self.0.add(lettering(at, text, size, TextAnchor::Middle, Some(-90.0)));
    }

    /// A patch of colour with its top left corner at `at`, and its name beside it.
    pub(super) fn key(&mut self, at: Point, colour: Colour, name: &str) {
        let swatch = Area { left: at.x, top: at.y, width: SWATCH, height: SWATCH };
        self.fill(swatch, colour);
        self.outline(swatch);
        self.text(Point { x: swatch.right() + 6.0, y: at.y + 11.0 }, name, 12, TextAnchor::Start);
    }
}

fn lettering(
    at: Point,
    text: &str,
    size: u32,
    anchor: TextAnchor,
    rotate: Option<f64>,
) -> Primitive {
    // XML cannot hold control characters, even escaped, and kuva reads `$...$` as maths.
    let content = harmless(text).replace('$', "\\$");
    Primitive::Text { x: at.x, y: at.y, content, size, anchor, rotate, bold: false, color: None }
}
