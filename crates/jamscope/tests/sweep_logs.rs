//! Each quirk of the sweep tools, on a small log written here.

use std::io::Write;
use std::ops::Range;

use jamscope::Error;
use jamscope::data::{Options, Reader, Row};

/// Two lines of two bins from 100 MHz, as `rtl_power` writes them, with the last bin repeated.
fn rtl(second: u8, [a, b, c, d]: [&str; 4]) -> [String; 2] {
    let line = |low: u32, x, y| {
        format!(
            "2026-01-01, 10:00:{second:02}, {low}000000, {}000000, 1000000.00, 8, {x}, {y}, {y}\n",
            low + 2
        )
    };
    [line(100, a, b), line(102, c, d)]
}

const QUIET: [&str; 4] = ["-30.00"; 4];
const LOUD: [&str; 4] = ["-30.00", "-10.00", "-30.00", "-20.00"];

struct Log {
    labels: Vec<String>,
    rows: Vec<Row>,
    skipped: u64,
}

fn read_with(
    text: &str,
    band: Option<Range<f64>>,
    channel_width: Option<f64>,
) -> Result<Log, Error> {
    let mut options = Options::default();
    options.threshold = Some(-25.0);
    options.band = band;
    options.channel_width = channel_width;
    let mut reader = Reader::new(text.as_bytes(), &options)?;
    assert_eq!(reader.source().description(), "a sweep log");
    let mut rows = Vec::new();
    while let Some(row) = reader.next_row()? {
        rows.push(row.clone());
    }
    Ok(Log {
        labels: reader.header().labels.clone(),
        rows,
        skipped: reader.source().skipped_lines(),
    })
}

fn read(text: &str) -> Log {
    read_with(text, None, None).unwrap()
}

impl Log {
    /// A word for each slot: `#` is jammed, `.` is free and `?` is unobserved.
    fn picture(&self) -> String {
        let cell =
            |sensed: Option<bool>| sensed.map_or('?', |jammed| if jammed { '#' } else { '.' });
        let word = |row: &Row| {
            (0..self.labels.len()).map(|channel| cell(row.slot.sensed(channel))).collect::<String>()
        };
        self.rows.iter().map(word).collect::<Vec<_>>().join(" ")
    }
}

#[test]
fn values_after_the_bins_are_not_bins() {
    let plain = [rtl(0, LOUD), rtl(1, QUIET)].concat().concat();
    let without_repeat =
        plain.lines().map(|line| line.rsplit_once(',').unwrap().0.to_owned() + "\n").collect();
    for text in [plain.replace('\n', ", 5.00\n"), without_repeat, plain] {
        let log = read(&text);
        assert_eq!(
            (log.picture().as_str(), log.rows[1].time.as_str()),
            (".#.# ....", "2026-01-01 10:00:01")
        );
        assert_eq!(log.labels, ["100", "101", "102", "103"]);
    }
}

#[test]
fn only_a_repeated_slice_starts_a_sweep() {
    // The clock stands still, then steps back, then ticks within a sweep.
    let [a, b] = [rtl(9, LOUD), rtl(9, QUIET)];
    let text =
        [a, b, rtl(1, LOUD), [rtl(2, QUIET)[0].clone(), rtl(3, LOUD)[1].clone()]].concat().concat();
    assert_eq!(read(&text).picture(), ".#.# .... .#.# ...#");
}

#[test]
fn hackrf_lines_come_out_of_order_with_gaps_and_status_lines() {
    let line = |mhz: u32, db| {
        format!(
            "2026-01-01, 10:00:00.123456, {mhz}000000, {}000000, 2500000.00, 20, {db}.00, -70.00\n",
            mhz + 5
        )
    };
    let sweep =
        [line(2400, -70), line(2410, -10), line(2405, -70), line(2415, -70), line(5000, -10)]
            .concat();
    let log = read(&format!(
        "call hackrf_sample_rate_set(20.000 MHz)\n{sweep}1 total sweeps completed, 1.00 sweeps/second\n{sweep}"
    ));
    assert_eq!((log.picture().as_str(), log.skipped), ("....#...#. ....#...#.", 2));
    assert_eq!([&log.labels[0], &log.labels[8]], ["2401.3", "5001.3"]);
}

#[test]
fn soapy_lines_overlap_and_have_floats() {
    let text = "2026-01-01, 10:00:00, 98000000.0, 101000000.0, 1000000.0, 8, -3e1, -30.0, -10.0\n\
                2026-01-01, 10:00:01, 100000000.0, 103000000.0, 1000000.0, 8, -inf, -30.0, -3.0e+01\n";
    let log = read(text);
    assert_eq!((log.picture().as_str(), log.labels[0].as_str()), ("..#..", "98"));
    assert!((log.rows[0].power[2] + 13.01).abs() < 0.01, "half of -10 dB, in linear power");
}

#[test]
fn the_bin_count_is_rounded() {
    let log = read(&format!(
        "2026-01-01, 10:00:00, 1000000, 1100000, 244.50, 8{}\n",
        ", -30.00".repeat(410)
    ));
    assert_eq!(log.labels.len(), 205, "409 bins, two to a channel");
}

#[test]
fn no_power_is_free_and_no_number_is_unobserved() {
    let text = [
        rtl(0, ["-inf", "nan", "-nan", "-10.00"]),
        rtl(1, ["-1.#J", "1.#QNAN", "-nan(ind)", "-30.00"]),
    ]
    .concat()
    .concat();
    assert_eq!(read(&text).picture(), ".??# ???.");
    // Pooled with a missing bin, a channel can be known to be jammed, but not to be free.
    let pooled = read_with(&text, None, Some(2e6)).unwrap();
    assert_eq!(pooled.picture(), "?# ??");
}

#[test]
fn missing_lines_and_partial_sweeps_are_unobserved() {
    let [low, high] = rtl(0, LOUD);
    let text = [&high, &low, &high, &high, &low, &low, &high, &low].map(String::as_str).concat();
    assert_eq!(read(&text).picture(), "??.# .#.# ??.# .#?? .#.# .#??");
}

#[test]
fn a_line_that_was_cut_is_not_believed() {
    let text = [rtl(0, QUIET), rtl(1, QUIET)].concat().concat();
    let cut = |bytes: usize| read(&text[..text.len() - bytes]);
    assert_eq!(cut(1).picture(), ".... ....");
    assert_eq!(cut(5).picture(), ".... ....", "only the repeat is cut");
    assert_eq!(cut(13).picture(), ".... ...?", "-3 is what is left of -30.00");
    assert_eq!((cut(21).picture().as_str(), cut(21).skipped), (".... ..??", 1));
}

#[test]
fn bins_are_pooled_in_linear_power() {
    let log = read_with(&rtl(0, LOUD).concat(), Some(100.5e6..104.5e6), Some(2e6)).unwrap();
    assert_eq!(log.labels, ["101.5", "103.5"]);
    assert!(
        (log.rows[0].power[0] + 12.97).abs() < 0.01 && (log.rows[0].power[1] + 20.0).abs() < 0.01
    );

    let refusal =
        |band, width| read_with(&rtl(0, LOUD).concat(), band, width).err().unwrap().to_string();
    assert!(refusal(Some(1e9..2e9), None).contains("covers 100 MHz to 104 MHz"));
    assert!(refusal(None, Some(1e3)).contains("narrower than the log's bins"));
}

#[test]
fn a_new_frequency_plan_is_named() {
    let old = rtl(0, QUIET).concat();
    for (new, plan) in [
        (
            old.replace(", 10", ", 20")
                .replace(", 20:", ", 10:")
                .replace("2000000.00", "1000000.00"),
            "200 MHz to 202 MHz in 2 bins",
        ),
        (old.replace("1000000.00", "2000000.00"), "100 MHz to 102 MHz in 1 bins"),
    ] {
        for sweeps in [2, 9] {
            let error =
                read_with(&(old.repeat(sweeps) + &new.repeat(5)), None, None).err().unwrap();
            assert_eq!(error.place().unwrap().line, Some(2 * sweeps as u64 + 1));
            assert!(error.to_string().contains(plan), "{error}");
        }
    }
}

#[test]
fn a_spreadsheet_may_have_saved_it() {
    let text = rtl(0, LOUD).concat().replace(", ", ";").replace('.', ",").replace('\n', "\r\n");
    assert_eq!(read(&format!("\u{feff}{text}")).picture(), ".#.#");
}

#[test]
fn a_live_log_gives_each_slot_as_it_completes() {
    let (pipe, mut tool) = std::io::pipe().unwrap();
    tool.write_all(rtl(0, LOUD).concat().repeat(16).as_bytes()).unwrap();
    // The pipe stays open, so reading any further than the slot in hand would hang.
    let mut reader = Reader::new(pipe, &Options::default()).unwrap();
    for slot in 0..20 {
        if slot >= 16 {
            tool.write_all(rtl(0, LOUD).concat().as_bytes()).unwrap();
        }
        assert_eq!(reader.next_row().unwrap().unwrap().index, slot);
    }
}
