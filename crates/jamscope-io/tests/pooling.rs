//! Bins are pooled alike in every format.

use std::num::NonZeroUsize;

use jamscope_core::{ChannelPlan, ChannelSet, FrameSource, Readings};
use jamscope_io::{Error, FileOptions, FileSource, SweepWriter, read_schedule};

/// A file's channels, and its first slot.
struct Slot {
    plan: ChannelPlan,
    db: Vec<f32>,
    partial: Vec<usize>,
}

fn read(file: &str, options: &FileOptions) -> Result<Slot, Error> {
    let mut source = FileSource::new(file.as_bytes(), options)?;
    let plan = source.plan().clone();
    let Readings::Powers { db, partial } = source.next_frame().unwrap().unwrap().readings else {
        panic!("the file holds no powers")
    };
    Ok(Slot { plan, db: db.to_vec(), partial: partial.iter().flat_map(|set| set.iter()).collect() })
}

fn options(band: Option<std::ops::Range<f64>>, channel_width: Option<f64>) -> FileOptions {
    let mut options = FileOptions::default();
    options.band = band;
    options.channel_width = channel_width;
    options
}

/// Powers that differ from bin to bin. The eighth is missing.
fn powers(bins: usize) -> Vec<f32> {
    (0..bins).map(|bin| if bin == 7 { f32::NAN } else { (bin * 37 % 101) as f32 / -4.0 }).collect()
}

fn table(labels: impl IntoIterator<Item = impl ToString>, db: &[f32]) -> String {
    let labels: Vec<_> = labels.into_iter().map(|label| label.to_string()).collect();
    let cells: Vec<_> = db.iter().map(f32::to_string).collect();
    format!("slot,{}\n0,{}\n", labels.join(","), cells.join(","))
}

fn log(first_hz: f64, bin_hz: f64, db: &[f32]) -> String {
    let mut writer = SweepWriter::new(Vec::new(), first_hz, bin_hz).unwrap();
    writer.write(db).unwrap();
    String::from_utf8(writer.finish().unwrap()).unwrap()
}

#[track_caller]
fn assert_alike(table: &str, log: &str, options: &FileOptions) {
    let [table, log] = [table, log].map(|file| read(file, options).unwrap());
    assert_eq!(table.plan.labels(), log.plan.labels());
    assert_eq!(table.partial, log.partial);
    for (a, b) in table.db.iter().zip(&log.db) {
        assert!((a - b).abs() < 1e-4 || a.is_nan() && b.is_nan(), "{a} and {b}");
    }
}

#[test]
fn a_capture_gives_the_same_powers_as_a_table_and_as_a_sweep_log() {
    for bins in [257, 1000, 5000] {
        let db = powers(bins);
        let log = log(863e6, 12_500.0, &db);
        let hertz = (0..bins).map(|bin| 863e6 + 12_500.0 * bin as f64);
        let backwards: Vec<_> = db.iter().copied().rev().collect();
        assert!(read(&log, &FileOptions::default()).unwrap().db.len() <= 256);
        for table in [
            table(hertz.clone(), &db),
            table(hertz.clone().map(|hz| hz / 1e6), &db),
            table(hertz.rev(), &backwards),
        ] {
            assert_alike(&table, &log, &FileOptions::default());
            assert_alike(&table, &log, &options(None, Some(100e3)));
            assert_alike(&table, &log, &options(Some(864e6..865e6), None));
            assert_alike(&table, &log, &options(Some(863e6..866e6), Some(200e3)));
        }
    }
}

#[test]
fn a_table_of_two_ranges_is_not_merged_across_the_gap() {
    let db = powers(602);
    let log = log(433e6, 1e4, &db[..301]) + &log(868e6, 1e4, &db[301..]);
    let hertz = [433e6, 868e6].map(|first| (0..301).map(move |bin| first + 1e4 * f64::from(bin)));
    assert_alike(&table(hertz.into_iter().flatten(), &db), &log, &FileOptions::default());
}

#[test]
fn rounded_labels_are_still_frequencies() {
    let db = powers(600);
    let labels = (0..600).map(|bin| format!("{:.2}", 863.0 + f64::from(bin) / 30.0));
    let [table, log] = [table(labels, &db), log(863e6, 1e6 / 30.0, &db)]
        .map(|file| read(&file, &FileOptions::default()).unwrap());
    assert!(table.plan.frequencies().is_some());
    assert_eq!(table.db, log.db);
}

#[test]
fn numbered_columns_are_merged_in_linear_power() {
    let mut db = vec![-100.0; 1025];
    db[5] = 10.0;
    db[10] = f32::NAN;
    let slot = read(&table(1..=1025, &db), &FileOptions::default()).unwrap();
    assert_eq!(slot.plan.channels(), 205);
    assert_eq!(slot.plan.labels()[..2], ["3", "8"]);
    assert!((slot.db[1] - 3.0103).abs() < 1e-3, "{}", slot.db[1]);
    assert_eq!(slot.partial, [2]);
}

#[test]
fn a_table_of_256_columns_is_left_as_it_is() {
    let db = [-91.37; 256];
    let slot = read(&table(2400..2656, &db), &FileOptions::default()).unwrap();
    assert_eq!(slot.plan, ChannelPlan::new(2400..2656).unwrap());
    assert_eq!(slot.db, db);
}

#[test]
fn every_merged_column_still_names_its_channel() {
    let labellings: [fn(u32) -> u32; 3] = [|n| n, |n| 2400 + n, |n| 863_000_000 + 500 * n];
    for label in labellings {
        let file = table((0..1024).map(label), &powers(1024));
        let plan = read(&file, &FileOptions::default()).unwrap().plan;
        for column in 0..1024 {
            let channel = column as usize / 4;
            let name = label(column);
            assert_eq!(plan.select(&name.to_string()), Ok(ChannelSet::of(256, [channel])));
            let schedule = read_schedule(format!("slot,channel\n0,{name}\n").as_bytes(), &plan);
            assert_eq!(schedule.unwrap().in_slot(0)[0].channel, channel);
        }
        let range = format!("{}-{}", label(4), label(11));
        assert_eq!(plan.select(&range), Ok(ChannelSet::of(256, 1..3)));
        assert!(plan.select(&label(1024).to_string()).is_err());
    }
}

#[test]
fn a_table_that_cannot_be_merged_as_asked_is_refused() {
    let refusal = |labels: &[u32], options| {
        read(&table(labels, &powers(labels.len())), &options).err().unwrap().to_string()
    };
    let wide = || options(None, Some(2e6));
    assert!(refusal(&[11, 12, 13], wide()).contains("unless its labels are evenly spaced"));
    assert!(refusal(&[2405, 2410, 2415], wide()).contains("narrower than the table's bins"));
    assert!(refusal(&[2405, 2410], options(Some(1e6..2e6), None)).contains("none of the table"));
    let repeating: Vec<_> = (1..=400).chain([2]).collect();
    assert!(refusal(&repeating, FileOptions::default()).contains("both labelled 2"));
}

#[test]
fn a_written_log_reads_back_even_with_lines_as_wide_as_those_of_hackrf_sweep() {
    let writer = SweepWriter::new(Vec::new(), 2400e6, 1e6).unwrap();
    let mut writer = writer.with_bins_per_line(NonZeroUsize::new(5).unwrap());
    writer.write(&[0.0, f32::NEG_INFINITY, f32::INFINITY, 0.0, 0.0, f32::NAN]).unwrap();
    assert!(writer.write(&[0.0]).is_err());
    let file = String::from_utf8(writer.finish().unwrap()).unwrap();

    let slot = read(&file, &FileOptions::default()).unwrap();
    assert_eq!(slot.plan.labels(), ["2400", "2401", "2402", "2403", "2404", "2405"]);
    assert_eq!(format!("{:?}", slot.db), "[0.0, -inf, inf, 0.0, 0.0, NaN]");
    assert!(SweepWriter::new(Vec::new(), 1e6, 0.0).is_err());
}
