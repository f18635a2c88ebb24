//! A recording's timestamps, as seconds.

use jiff::civil::{Date, Time};
use jiff::fmt::strtime;
use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;

const DAY: f64 = 86_400.0;

/// Times of day as spreadsheets write them, which ISO 8601 does not allow.
const LOOSE_TIMES: [&str; 3] = ["%H:%M:%S%.f", "%H:%M", "%I:%M:%S%.f %p"];

/// A timestamp as seconds, if it can be understood.
///
/// - A date that begins with its year, with or without a time, gives Unix time. It is taken as UTC
///   unless it has an offset.
/// - A time of day alone gives the seconds since midnight.
/// - A plain number is understood only if it looks like Unix time, in seconds, milliseconds,
///   microseconds or nanoseconds.
///
/// ```
/// use jamscope_io::seconds_of;
///
/// assert_eq!(seconds_of("2027-01-01 09:00:00"), Some(1_798_794_000.0));
/// assert_eq!(seconds_of("09:00:00.5"), Some(32_400.5));
/// assert_eq!(seconds_of("01/02/2027"), None); // January or February?
/// ```
pub fn seconds_of(text: &str) -> Option<f64> {
    Clock::default().read(text)
}

/// Reads a recording's timestamps in order, so that a time of day can pass midnight.
#[derive(Debug, Default)]
pub(crate) struct Clock {
    last_time_of_day: f64,
    days: u32,
}

impl Clock {
    /// As [`seconds_of`], but a time of day counts from the midnight before the first one.
    pub(crate) fn read(&mut self, text: &str) -> Option<f64> {
        let text = text.trim().trim_end_matches(" UTC");
        // The shape picks one parser, so that no row pays for trying them all.
        match text.as_bytes() {
            [] => None,
            [_, b':', ..] | [_, _, b':', ..] => match text.split_once(' ') {
                Some((time, date)) if date.contains(['-', '/']) => loosely_dated(date, time),
                _ => time_of_day(text).map(|seconds| self.since_first_midnight(seconds)),
            },
            [_, _, _, _, b'-' | b'/', ..] => iso_dated(text).or_else(|| {
                let (date, time) = text.split_once(' ').unwrap_or((text, "00:00"));
                loosely_dated(date, time.trim_start())
            }),
            number => fast_float2::parse(number).ok().and_then(unix_seconds),
        }
    }

    fn since_first_midnight(&mut self, time_of_day: f64) -> f64 {
        // A smaller fall is a clock that was set back.
        if self.last_time_of_day - time_of_day > DAY / 2.0 {
            self.days = self.days.saturating_add(1);
        }
        self.last_time_of_day = time_of_day;
        f64::from(self.days) * DAY + time_of_day
    }
}

/// A number as seconds, if in one of the usual units it is a Unix time from 2001 to 2096.
pub(crate) fn unix_seconds(number: f64) -> Option<f64> {
    let in_each_unit = [1.0, 1e3, 1e6, 1e9].map(|per_second| number / per_second);
    in_each_unit.into_iter().find(|seconds| (1e9..4e9).contains(seconds))
}

fn iso_dated(text: &str) -> Option<f64> {
    let pieces = Pieces::parse(text).ok()?;
    let offset = pieces.to_numeric_offset().unwrap_or(Offset::UTC);
    let time = pieces.time().map_or(0.0, since_midnight);
    Some(midnight_of(pieces.date()) + time - f64::from(offset.seconds()))
}

fn loosely_dated(date: &str, time: &str) -> Option<f64> {
    let format = match date.as_bytes().get(4)? {
        b'-' => "%Y-%m-%d",
        b'/' => "%Y/%m/%d",
        _ => return None,
    };
    Some(midnight_of(Date::strptime(format, date).ok()?) + time_of_day(time)?)
}

fn time_of_day(text: &str) -> Option<f64> {
    let loose = |format| strtime::parse(format, text).ok()?.to_time().ok();
    let time = text.parse().ok().or_else(|| LOOSE_TIMES.into_iter().find_map(loose))?;
    Some(since_midnight(time))
}

fn midnight_of(date: Date) -> f64 {
    date.duration_since(Date::constant(1970, 1, 1)).as_secs_f64()
}

fn since_midnight(time: Time) -> f64 {
    time.duration_since(Time::midnight()).as_secs_f64()
}
