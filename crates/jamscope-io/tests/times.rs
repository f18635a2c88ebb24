//! Timestamps, as seconds.

use jamscope_core::FrameSource;
use jamscope_io::{FileOptions, FileSource, seconds_of};

/// 2027-01-01 09:00:00 UTC, from `date -u +%s`.
const NINE: f64 = 1_798_794_000.0;

fn seconds(file: &str) -> Vec<Option<f64>> {
    let mut source = FileSource::new(file.as_bytes(), &FileOptions::default()).unwrap();
    std::iter::from_fn(|| source.next_frame().unwrap().map(|frame| frame.seconds)).collect()
}

#[test]
fn one_moment_is_understood_however_it_is_written() {
    for text in [
        "2027-01-01 09:00:00",
        "2027-01-01T09:00:00Z",
        "2027-01-01T10:00:00.000+01:00",
        " 2027-01-01 09:00:00 UTC ",
        "2027-01-01 9:00",
        "2027/01/01 09:00:00",
        "2027/1/1 9:00:00 AM",
        "09:00:00 2027-01-01",
        "1798794000",
        "1798794000000",
        "1.798794e18",
    ] {
        assert_eq!(seconds_of(text), Some(NINE), "{text}");
    }
    assert_eq!(seconds_of("2027-01-01"), Some(NINE - 32_400.0));
    assert_eq!(seconds_of("9:00:00 PM"), Some(75_600.0));
    assert_eq!(seconds_of("09:00:00,25"), Some(32_400.25));
}

#[test]
fn what_is_ambiguous_or_impossible_is_no_time() {
    let dates = ["01/02/2027 09:00:00", "09:00:00 01/02/27", "2027-02-30", "25:00:00", "éé-é"];
    for text in dates.into_iter().chain(["", "100", "20270101", "20270101090000", "nan", "inf"]) {
        assert_eq!(seconds_of(text), None, "{text}");
    }
}

#[test]
fn every_reader_gives_seconds() {
    for file in [
        "2027-01-01, 09:00:00.5, 100, 300, 100, 1, -1.00, -2.00\n",
        "date,time,11,12,13\n2027-01-01,09:00:00.5,-90,-91,-92\n",
        "when,11,12\n2027-01-01T09:00:00.5,-90,-91\n",
        "time,elapsed_s,11,12\n2027-01-01T09:00:00.5,7,-90,-91\n",
        "epoch,11,12\n1798794000500,-90,-91\n",
        "time;11;12\n1798794000,5;-90;-91\n",
        "slot,timestamp,jammer_1,jammer_2\n0,1798794000.5,0,1\n",
    ] {
        assert_eq!(seconds(file), [Some(NINE + 0.5)], "{file}");
    }
}

#[test]
fn a_small_number_is_seconds_only_if_its_column_says_so() {
    let under = |name| seconds(&format!("{name},11,12\n2,-90,-91\n"))[0];
    for name in ["seconds", "time_s", "Time (s)", "elapsed [sec]"] {
        assert_eq!(under(name), Some(2.0), "{name}");
    }
    for name in ["time", "slot", "time_ms", "packets/s"] {
        assert_eq!(under(name), None, "{name}");
    }
}

#[test]
fn a_time_of_day_passes_midnight_but_a_clock_that_is_set_back_does_not() {
    let table = "time,11,12\n23:59:59,-90,-91\n,-90,-91\n00:00:02,-90,-91\n00:00:01,-90,-91\n";
    assert_eq!(seconds(table), [Some(86_399.0), None, Some(86_402.0), Some(86_401.0)]);
}
