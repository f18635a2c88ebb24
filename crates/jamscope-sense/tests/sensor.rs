//! The sensor on its own, pushed slices of powers.

use jamscope_core::{ChannelSet, Frame, Readings, Row, Schedule, Slot, Transmission};
use jamscope_sense::{Error, Mismatch, Sensor, Settings};

/// A floor of -90 dB, with a signal on channel 1.
const HELD: [f32; 6] = [-90.0, -60.0, -91.0, -89.0, -90.0, -90.0];

fn sensor(change: impl FnOnce(&mut Settings)) -> Result<Sensor, Error> {
    let mut settings = Settings::default();
    change(&mut settings);
    Sensor::new(HELD.len(), settings)
}

/// A word for each slot: `#` is jammed, `.` is free and `?` is unobserved.
fn picture(rows: &[Row]) -> Vec<String> {
    let cell = |sensed| match sensed {
        Some(true) => '#',
        Some(false) => '.',
        None => '?',
    };
    let word = |row: &Row| (0..HELD.len()).map(|channel| cell(row.slot.sensed(channel))).collect();
    rows.iter().map(word).collect()
}

#[test]
fn slots_are_held_back_for_the_warm_up_and_then_come_at_once() {
    let mut sensor = sensor(|_| {}).unwrap();
    let returned: Vec<_> = (0..18).map(|_| sensor.push(&HELD).unwrap().to_vec()).collect();
    assert!(returned[..15].iter().all(Vec::is_empty));
    assert_eq!([15, 16, 17].map(|push| returned[push].len()), [16, 1, 1]);
    assert_eq!(picture(&returned.concat()), [".#...."; 18]);
    assert!(returned.concat().iter().map(|row| row.index).eq(0..18));
    assert!(sensor.finish().unwrap().is_empty());

    let levels = sensor.levels().unwrap();
    assert_eq!((levels.floor, levels.threshold), (-90.0, -76.0));
}

#[test]
fn a_short_recording_comes_out_when_it_ends() {
    let mut sensor = sensor(|_| {}).unwrap();
    (0..3).for_each(|_| assert!(sensor.push(&HELD).unwrap().is_empty()));
    assert_eq!(picture(sensor.finish().unwrap()), [".#...."; 3]);
    assert!(sensor.finish().unwrap().is_empty());
}

#[test]
fn a_missing_or_partial_reading_is_never_free() {
    let mut sensor = sensor(|settings| settings.threshold = Some(-70.0)).unwrap();
    let db = [f32::NAN, -60.0, -90.0, f32::NEG_INFINITY, -70.0, -69.0];
    let partial = ChannelSet::of(6, [1, 2]);
    let frame = Frame::new(7, Readings::Powers { db: &db, partial: Some(&partial) });
    let rows = sensor.push_frame(&frame.with_time("10:00")).unwrap();
    assert_eq!(picture(rows), ["?#?..#"]);
    assert_eq!((rows[0].index, rows[0].time.as_str()), (7, "10:00"));
}

#[test]
fn on_the_networks_channels_only_the_packets_fate_counts() {
    let sent = [
        Transmission::new(0, 1).with_outcome(true),
        Transmission::new(0, 4).with_outcome(false),
        Transmission::new(1, 1),
    ];
    let mut sensor =
        sensor(|settings| settings.schedule = Some(Schedule::from_iter(sent))).unwrap();
    (0..3).for_each(|_| _ = sensor.push(&HELD).unwrap());
    let rows = sensor.finish().unwrap();
    assert_eq!(picture(rows), ["....#.", ".?....", ".#...."]);
    assert_eq!(rows[0].slot.users, ChannelSet::of(6, [1, 4]));
}

#[test]
fn a_live_network_reports_its_transmissions_as_it_goes() {
    let mut sensor = sensor(|settings| settings.threshold = Some(-70.0)).unwrap();
    let frame = Frame::of_powers(0, &HELD);
    let sent =
        [Transmission::new(0, 1).with_outcome(true), Transmission::new(0, 4).with_outcome(false)];
    assert_eq!(picture(sensor.push_sent(&frame, &sent).unwrap()), ["....#."]);
    assert_eq!(picture(sensor.push_sent(&frame, &[]).unwrap()), [".#...."]);
    assert!(sensor.push_sent(&frame, &[Transmission::new(0, 6)]).is_err());
}

#[test]
fn a_schedule_that_does_not_line_up_is_refused() {
    // The network hops up the band, and is on channel `slot % 6`.
    let run = |listed_late: u64, listed_slots: u64| {
        let sent =
            (0..listed_slots).map(|slot| Transmission::new(slot + listed_late, slot as usize % 6));
        let mut sensor = sensor(|settings| settings.schedule = Some(sent.collect()))?;
        for slot in 0..30 {
            let mut db = [-90.0; 6];
            db[slot % 6] = -50.0;
            sensor.push(&db)?;
        }
        sensor.finish().map(drop)
    };
    assert_eq!(run(0, 30), Ok(()));
    assert_eq!(run(1, 29), Err(Error::Schedule(Mismatch::Late)));
    let outside = Mismatch::Outside { slot: 30, line: None, first: 0, last: 29 };
    assert_eq!(run(0, 31), Err(Error::Schedule(outside)));
}

#[test]
fn a_reset_forgets_the_floor_and_a_clone_keeps_it() {
    let mut sensor = sensor(|settings| settings.warm_up = 8).unwrap();
    (0..20).for_each(|_| _ = sensor.push(&HELD).unwrap());
    let risen = HELD.map(|db| db + 25.0);
    assert_eq!(picture(sensor.clone().push(&risen).unwrap()), ["######"]);

    sensor.reset();
    (0..7).for_each(|_| assert!(sensor.push(&risen).unwrap().is_empty()));
    assert_eq!(picture(sensor.push(&risen).unwrap()), [".#...."; 8]);
}

#[test]
fn bad_settings_and_frames_are_refused_by_name() {
    let refusal = |change: fn(&mut Settings)| sensor(change).unwrap_err().to_string();
    assert_eq!(refusal(|s| s.warm_up = 0), "warm_up must be from 1 to 32768, not 0");
    assert_eq!(refusal(|s| s.threshold = Some(f32::NAN)), "threshold must be finite, not NaN");
    assert_eq!(
        refusal(|s| s.schedule = Some(Schedule::from_iter([Transmission::new(0, 6)]))),
        "a scheduled channel must be from 0 to 5, not 6"
    );
    assert!(Sensor::new(0, Settings::for_stored(0)).is_err());

    let mut sensor = sensor(|_| {}).unwrap();
    assert_eq!(sensor.push(&[-90.0]), Err(Error::OtherBand { found: 1, expected: 6 }));
    let bits = Slot::quiet(6);
    assert_eq!(sensor.push_frame(&Frame::new(0, Readings::Bits(&bits))), Err(Error::NotPowers));
    sensor.push(&[1e-9, 1e-6, 1e-9, 1e-9, 1e-9, 1e-9]).unwrap();
    assert_eq!(sensor.finish(), Err(Error::NotDecibels));
}

#[test]
fn a_held_threshold_stays_where_the_warm_up_put_it() {
    let [free, held] = [false, true].map(|is_held| {
        let mut sensor = sensor(|_| {}).unwrap();
        if is_held {
            sensor.hold_threshold();
        }
        for slot in 0..2000 {
            sensor.push(&HELD.map(|db| if slot < 16 { db } else { db - 10.0 })).unwrap();
        }
        sensor.levels().unwrap().threshold
    });
    assert_eq!(held, -76.0);
    assert!(free < -80.0, "{free}");
}
