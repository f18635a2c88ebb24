//! Writing sweep logs.

use std::io::Write;
use std::num::NonZeroUsize;

use jiff::SignedDuration;
use jiff::civil::DateTime;

use crate::sweep_plan::HACKRF_SPAN;
use crate::{Cause, Error};

/// The time of the first sweep. It is fixed, so that the same powers always give the same file.
const START: DateTime = DateTime::constant(2027, 1, 1, 9, 0, 0, 0);
/// The count of samples that each line declares. No reader uses it.
const SAMPLES: u32 = 64;
/// By default a line is 2.4 MHz of bins of 50 kHz, which is one tuning of an RTL-SDR.
const BINS_PER_LINE: NonZeroUsize = NonZeroUsize::new(48).unwrap();

/// Writes powers as `rtl_power` does, one sweep a second from 2027-01-01 09:00:00.
///
/// ```
/// use jamscope_io::SweepWriter;
///
/// let mut writer = SweepWriter::new(Vec::new(), 868e6, 50e3)?;
/// writer.write(&[-42.0, f32::NAN])?;
/// let line = "2027-01-01, 09:00:00, 868000000, 868100000, 50000.00, 64, -42.00, nan\n";
/// assert_eq!(writer.finish()?, line.as_bytes());
/// # Ok::<(), jamscope_io::Error>(())
/// ```
#[derive(Debug)]
pub struct SweepWriter<W> {
    out: W,
    first_hz: f64,
    bin_hz: f64,
    bins_per_line: NonZeroUsize,
    /// The bins of the first sweep, which every other must have too.
    bins: Option<usize>,
    time: DateTime,
}

impl<W: Write> SweepWriter<W> {
    /// A writer for bins that are `bin_hz` wide, of which the first is centred on `first_hz`.
    /// It makes many small writes, so give it a buffer.
    ///
    /// # Errors
    /// If a frequency is negative or not finite, or the bins are narrower than 1 Hz.
    pub fn new(out: W, first_hz: f64, bin_hz: f64) -> Result<Self, Error> {
        if !(first_hz >= 0.0 && bin_hz >= 1.0 && (first_hz + bin_hz).is_finite()) {
            let text = format!("a sweep log cannot hold bins of {bin_hz} Hz from {first_hz} Hz up");
            return Err(Cause::Band(text).into());
        }
        Ok(Self { out, first_hz, bin_hz, bins_per_line: BINS_PER_LINE, bins: None, time: START })
    }

    /// The same writer, with this many bins in each line instead of 48.
    #[must_use]
    pub fn with_bins_per_line(self, bins_per_line: NonZeroUsize) -> Self {
        Self { bins_per_line, ..self }
    }

    /// Writes one sweep: a power in dB for each bin, or NaN where there was no reading.
    ///
    /// # Errors
    /// If writing fails, or the sweep has another number of bins than the first.
    pub fn write(&mut self, db: &[f32]) -> Result<(), Error> {
        let expected = *self.bins.get_or_insert(db.len());
        if db.len() != expected {
            return Err(Cause::Ragged { found: db.len(), expected }.into());
        }
        let per_line = self.bins_per_line.get();
        for (line, powers) in db.chunks(per_line).enumerate() {
            self.write_line(line * per_line, powers)?;
        }
        self.time = self.time.saturating_add(SignedDuration::from_secs(1));
        Ok(())
    }

    fn write_line(&mut self, first_bin: usize, db: &[f32]) -> std::io::Result<()> {
        let Self { out, first_hz, bin_hz, time, .. } = self;
        let hertz = |bin: usize| ((*first_hz + bin as f64 * *bin_hz) * 100.0).round() / 100.0;
        let [low, high] = [first_bin, first_bin + db.len()].map(hertz);
        // Without a decimal point, such a line would be taken for one of `hackrf_sweep`'s.
        let point = if high - low == HACKRF_SPAN && low.fract() == 0.0 { ".0" } else { "" };
        let (date, time) = (time.date(), time.time());
        write!(out, "{date}, {time}, {low}{point}, {high}, {bin_hz:.2}, {SAMPLES}")?;
        for power in db {
            if power.is_nan() { write!(out, ", nan") } else { write!(out, ", {power:.2}") }?;
        }
        writeln!(out)
    }

    /// Flushes, and gives the destination back.
    ///
    /// # Errors
    /// If writing fails.
    pub fn finish(mut self) -> Result<W, Error> {
        self.out.flush()?;
        Ok(self.out)
    }
}
