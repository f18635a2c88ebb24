//! Receivers that fail.

use jamscope::Note;

use crate::recording::{ON, Recording, SLOTS, nothing, spot};
use crate::report::assert_lasts;

#[test]
fn a_dead_receiver_gives_unknown_and_a_note() {
    for reading in [f32::NAN, f32::NEG_INFINITY, f32::INFINITY] {
        let mut recording = Recording::busy(1, nothing);
        recording.map_powers(0..SLOTS, |_, _| reading);
        let report = recording.watch();
        report.expect([]);
        assert_eq!(report.share("unknown", 0..SLOTS), 1.0, "every reading is {reading}");
        assert!(
            matches!(&report.notes[0], Note::NoReadings { first, last: None } if first.index == 0)
        );
    }
}

#[test]
fn a_receiver_that_comes_back_raises_no_event() {
    for dead in [0..100, 100..200] {
        println!("it is dead in {dead:?}");
        let mut recording = Recording::busy(1, spot);
        recording.map_powers(dead.clone(), |_, _| f32::NEG_INFINITY);
        let report = recording.watch();
        assert_lasts(report.expect(["constant (combat)"])[0], ON, 1);
        assert_eq!(report.share("unknown", dead.clone()), 1.0);
        let Note::NoReadings { first, last: Some(last) } = &report.notes[1] else {
            panic!("{:?}", report.notes)
        };
        assert_eq!(first.index..last.index + 1, dead);
    }
}

#[test]
fn a_jammer_stays_one_event_while_the_receiver_is_dead() {
    let mut recording = Recording::busy(1, spot);
    recording.map_powers(400..450, |_, _| f32::NAN);
    assert_lasts(recording.watch().expect(["constant (combat)"])[0], ON, 1);
}

#[test]
fn a_gap_in_the_times_is_an_outage() {
    let mut recording = Recording::busy(1, spot);
    for row in &mut recording.rows {
        row.seconds = Some(2.0 * row.index as f64 + if row.index < 100 { 0.0 } else { 600.0 });
    }
    let report = recording.watch();
    let Note::Outage { before, after, seconds } = &report.notes[0] else {
        panic!("{:?}", report.notes)
    };
    assert_eq!((before.index, after.index, *seconds), (99, 100, 602.0));
    assert_eq!(report.jammers[0].slot_seconds, Some(2.0));
}
