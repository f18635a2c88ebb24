//! Pictures, the marks that they are made of, and their files.

use std::path::Path;

use jamscope::io::{self, escape_formula};
use kuva::backend::raster::RasterBackend;
use kuva::backend::svg::SvgBackend;
use kuva::render::color::Color;
use kuva::render::render::{Primitive, Scene, TextAnchor};

use crate::Error;

/// Okabe and Ito's colours, which stay apart for colour-blind readers.
pub(crate) const COLOURS: [&str; 7] =
    ["#0072b2", "#e69f00", "#d55e00", "#cc79a7", "#009e73", "#56b4e9", "#f0e442"];

/// Something drawn, ready to be saved.
pub struct Picture(pub(crate) Scene);

impl Picture {
    /// Writes `stem.svg` and `stem.png`, and the numbers behind them as `stem.csv`.
    pub(crate) fn save_with(
        &self,
        stem: &Path,
        rows: impl IntoIterator<Item = Vec<String>>,
    ) -> Result<(), Error> {
        let mut csv = csv::Writer::from_writer(Vec::new());
        for row in rows {
            csv.write_record(row.iter().map(|cell| escape_formula(cell).into_owned()))
                .map_err(io::Error::from)?;
        }
        let bytes = csv.into_inner().map_err(|error| io::Error::from(error.into_error()))?;
        io::write_bytes(&stem.with_added_extension("csv"), &bytes)?;
        ["svg", "png"]
            .iter()
            .try_for_each(|extension| self.save(&stem.with_added_extension(extension)))
    }

    /// Checks that a path names a format that can be saved.
    ///
    /// # Errors
    /// If it ends in neither `.png` nor `.svg`.
    pub fn check_path(path: &Path) -> Result<(), Error> {
        if ends_in(path, "png") || ends_in(path, "svg") {
            Ok(())
        } else {
            Err(Error::PlotFormat(path.to_owned()))
        }
    }

    /// Saves it as PNG or SVG, by the path's ending. Neither needs the system's fonts.
    ///
    /// # Errors
    /// As [`Self::check_path`], or if the file cannot be written.
    pub fn save(&self, path: &Path) -> Result<(), Error> {
        Self::check_path(path)?;
        let bytes = if ends_in(path, "png") {
            self.to_png()?
        } else {
            SvgBackend::default().render_scene(&self.0).into_bytes()
        };
        Ok(io::write_bytes(path, &bytes)?)
    }

    pub(crate) fn to_png(&self) -> Result<Vec<u8>, Error> {
        RasterBackend::new().with_scale(2.0).render_scene(&self.0).map_err(Error::Plot)
    }
}

fn ends_in(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case(extension))
}

impl std::fmt::Debug for Picture {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Picture").finish_non_exhaustive()
    }
}

/// The few marks that pictures of cells are made of. kuva's heatmap has one layer and one scale.
pub(crate) struct Canvas(pub Scene);

impl Canvas {
    pub(crate) fn new(width: f64, height: f64) -> Self {
        let mut scene = Scene::new(width, height);
        scene.font_family = Some("DejaVu Sans, Verdana, sans-serif".into());
        Self(scene)
    }

    pub(crate) fn fill(&mut self, [x, y, width, height]: [f64; 4], [r, g, b]: [u8; 3]) {
        // Edges on whole pixels of the PNG leave no seams between cells.
        let [x0, y0, x1, y1] = [x, y, x + width, y + height].map(|edge| (2.0 * edge).round() / 2.0);
        self.0.add(Primitive::Rect {
            x: x0,
            y: y0,
            width: x1 - x0,
            height: y1 - y0,
            fill: Color::Rgb(r, g, b),
            stroke: None,
            stroke_width: None,
            opacity: None,
        });
    }

    pub(crate) fn outline(&mut self, [x, y, width, height]: [f64; 4]) {
        let points = vec![(x, y), (x + width, y), (x + width, y + height), (x, y + height), (x, y)];
        self.0.add(Primitive::PolyLine {
            points,
            stroke: Color::Rgb(60, 60, 60),
            stroke_width: 1.0,
            stroke_dasharray: None,
        });
    }

    pub(crate) fn text(&mut self, [x, y]: [f64; 2], text: &str, size: u32, anchor: TextAnchor) {
        self.0.add(Primitive::Text {
            x,
            y,
            // XML cannot hold control characters, even escaped, and kuva reads `$...$` as maths.
            content: text.replace(char::is_control, "\u{fffd}").replace('$', "\\$"),
            size,
            anchor,
            rotate: None,
            bold: false,
            color: None,
        });
    }

    pub(crate) fn key(&mut self, [x, y]: [f64; 2], colour: [u8; 3], name: &str) {
        self.fill([x, y, 14.0, 14.0], colour);
        self.outline([x, y, 14.0, 14.0]);
        self.text([x + 20.0, y + 11.0], name, 12, TextAnchor::Start);
    }
}
