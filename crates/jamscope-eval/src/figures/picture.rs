//! Pictures and their files.

use std::path::Path;

use jamscope::io::{self, escape_formula};
use kuva::backend::raster::RasterBackend;
use kuva::backend::svg::SvgBackend;
use kuva::render::render::Scene;

use crate::Error;

/// Okabe and Ito's colours, which stay apart for colour-blind readers.
pub(crate) const COLOURS: [&str; 7] =
    ["#0072b2", "#e69f00", "#d55e00", "#cc79a7", "#009e73", "#56b4e9", "#f0e442"];

/// The pixels of a PNG to each unit of length, so that it is sharp on a dense screen.
pub(crate) const PNG_SCALE: f32 = 2.0;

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
        RasterBackend::new().with_scale(PNG_SCALE).render_scene(&self.0).map_err(Error::Plot)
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
