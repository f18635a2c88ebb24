//! A point in a recording, as a person names it.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use jamscope_core::{Frame, OutOfRange};
use jamscope_io::seconds_of;

use crate::Error;

const DAY: f64 = 86_400.0;
/// A time of day that lies this little before the first slot is on that same day, since a person
/// says 09:00 of a log that begins at 09:02. The hour is a guess at how loosely people round.
const ROUNDING: f64 = 3600.0;

/// A point in a recording: a slot's number, a date with or without a time, or a time of day.
///
/// A time of day is the first at which the recording's own clock shows it, counting from an hour
/// before the recording does. Dates are read by [`seconds_of`].
///
/// ```
/// # use jamscope::data::Options;
/// let mut options = Options::default();
/// options.from = Some("2027-01-01 23:30".parse()?);
/// options.to = Some("00:15".parse()?);
/// # Ok::<(), jamscope::OutOfRange>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Moment {
    text: String,
    kind: Kind,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Kind {
    Slot(u64),
    /// Seconds of Unix time.
    Dated(f64),
    /// Seconds since midnight.
    TimeOfDay(f64),
}

/// A moment in one recording's own terms.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Limit {
    Slot(u64),
    Seconds(f64),
}

impl Limit {
    pub(super) fn is_reached_by(self, frame: &Frame) -> bool {
        self.place_of(frame).is_some_and(Ordering::is_ge)
    }

    pub(super) fn is_passed_by(self, frame: &Frame) -> bool {
        self.place_of(frame).is_some_and(Ordering::is_gt)
    }

    fn place_of(self, frame: &Frame) -> Option<Ordering> {
        match self {
            Self::Slot(index) => Some(frame.index.cmp(&index)),
            Self::Seconds(seconds) => frame.seconds?.partial_cmp(&seconds),
        }
    }
}

impl Moment {
    /// Where this lies in a recording, seen from a frame at or before it.
    pub(super) fn limit_from(&self, frame: &Frame) -> Result<Limit, Error> {
        let now = || {
            frame.seconds.ok_or(Error::Inapplicable {
                setting: "a time to start or stop at",
                recording: "a recording whose times are missing or were not understood; \
                            give a slot's number",
            })
        };
        match self.kind {
            Kind::Slot(index) => Ok(Limit::Slot(index)),
            Kind::Dated(_) if now()? < DAY => Err(Error::Inapplicable {
                setting: "a date",
                recording: "a recording without dates; give a time of day or a slot's number",
            }),
            Kind::Dated(seconds) => Ok(Limit::Seconds(seconds)),
            Kind::TimeOfDay(shown) => {
                let on_first_day = shown - utc_offset(frame.time).unwrap_or(0.0);
                let days = ((now()? - ROUNDING - on_first_day) / DAY).ceil();
                Ok(Limit::Seconds(on_first_day + days * DAY))
            }
        }
    }
}

/// The seconds by which a timestamp's clock is ahead of UTC, if it ends like `+02:00`.
fn utc_offset(time: &str) -> Option<f64> {
    let (local, _) = time.rsplit_once(['+', '-']).filter(|(local, _)| local.contains(':'))?;
    Some((seconds_of(local)? - seconds_of(time)?).round())
}

impl FromStr for Moment {
    type Err = OutOfRange;

    fn from_str(text: &str) -> Result<Self, OutOfRange> {
        let text = text.trim();
        let time = |seconds| match seconds {
            0.0..DAY => Kind::TimeOfDay(seconds),
            _ => Kind::Dated(seconds),
        };
        let kind = text.parse().ok().map(Kind::Slot).or_else(|| seconds_of(text).map(time));
        let expected = "a slot's number, or a time such as 09:30 or 2027-01-31T09:30:00";
        let kind = kind.ok_or_else(|| OutOfRange::new("a moment", text, expected))?;
        Ok(Self { text: text.to_owned(), kind })
    }
}

impl fmt::Display for Moment {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let noun = if matches!(self.kind, Kind::Slot(_)) { "slot " } else { "" };
        write!(f, "{noun}{}", self.text)
    }
}
