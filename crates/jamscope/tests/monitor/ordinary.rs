//! Bands without a jammer.

use jamscope::Note;
use jamscope::sim::Band;
use jamscope::sim::band::{Carrier, Gain, Occupant, Preset};

use crate::recording::{CHANNELS, Recording, SLOTS, busy_band, nothing};
use crate::report::assert_near;

#[test]
fn no_preset_raises_an_event() {
    for (preset, seed) in Preset::ALL.iter().zip(1..) {
        println!("the preset is {preset}");
        let report = Recording::of_band(&preset.band(CHANNELS), seed, 3000, nothing).watch();
        report.expect([]);
        assert_eq!(report.share("idle", 0..3000) + report.share("standing", 0..3000), 1.0);
    }
}

#[test]
fn noise_alone_is_idle() {
    let report = Recording::of_band(&Band::default(), 1, SLOTS, nothing).watch();
    assert_eq!(report.share("idle", 0..SLOTS), 1.0);
    assert_eq!(report.usual, []);
}

#[test]
fn steady_carriers_are_standing_and_listed_once() {
    let carrier = |first, width, level_db| {
        Occupant::Carrier(Carrier { first, width, level_db, skirt_db: 40.0, ..Carrier::default() })
    };
    let occupants = vec![carrier(8, 3, 30.0), carrier(40, 1, 20.0)];
    let band = Band { occupants, ..Band::default() };
    let report = Recording::of_band(&band, 1, SLOTS, nothing).watch();
    report.expect([]);
    assert_eq!(report.share("standing", 0..SLOTS), 1.0);
    let places: Vec<_> = report.usual.iter().map(|usual| usual.channels.clone()).collect();
    assert_eq!(places, [8..11, 40..41]);
    for (usual, level) in report.usual.iter().zip([30.0, 20.0]) {
        assert!(usual.is_steady);
        assert_near(usual.level, band.floor.level_db as f32 + level, 1.0);
    }
}

#[test]
fn packet_traffic_is_listed_as_usual() {
    let report = Recording::of_band(&busy_band(), 1, 3000, nothing).watch();
    // Channel 53 is 868.3 MHz, where the preset's load is a fifth.
    let traffic = report.usual.iter().find(|usual| usual.channels.contains(&53)).unwrap();
    assert!(!traffic.is_steady);
    assert_near(traffic.duty, 0.2, 0.1);
}

#[test]
fn drift_raises_nothing() {
    let gain = Gain { drift_db: 6.0, drift_slots: 300, ..Gain::default() };
    Recording::of_band(&Band { gain, ..busy_band() }, 1, 5000, nothing).watch().expect([]);
}

#[test]
fn gain_steps_raise_nothing() {
    for (preset, step_db) in [(Preset::Srd868, 4.0), (Preset::Srd868, 15.0), (Preset::Quiet, 8.0)] {
        println!("the steps are {step_db} dB, on the preset {preset}");
        let gain = Gain { step_db, step_slots: 400, ..Gain::default() };
        let band = Band { gain, ..preset.band(CHANNELS) };
        Recording::of_band(&band, 1, 4000, nothing).watch().expect([]);
    }
}

#[test]
fn a_large_gain_step_gets_a_note() {
    let mut recording = Recording::busy(1, nothing);
    recording.map_powers(400..SLOTS, |_, db| db + 8.0);
    let report = recording.watch();
    report.expect([]);
    let Note::BandShifted { db, at } = &report.notes[0] else { panic!("{:?}", report.notes) };
    assert_near(*db, 8.0, 1.0);
    assert_eq!(at.index, 400);
}

#[test]
fn a_recording_that_ends_during_the_warm_up_loses_no_slot() {
    let report = Recording::of_band(&busy_band(), 1, 5, nothing).watch();
    assert!(report.policies.len() == 5 && report.has_note("too-short"));
}

#[test]
fn a_carrier_too_weak_to_be_listed_still_takes_its_channel() {
    let plan = jamscope::ChannelPlan::numbered(8).unwrap();
    let settings = jamscope::monitor::Settings::default();
    let mut monitor =
        jamscope::Monitor::of_powers(jamscope::Model::builtin(), plan, settings).unwrap();
    let powers = [-90.0, -83.0, -90.0, -88.0, -90.0, -90.0, -90.0, -90.0];
    for _ in 0..50 {
        monitor.push_powers(&powers, |_| Ok::<_, jamscope::Error>(())).unwrap();
    }
    let taken: Vec<_> = monitor.background().unwrap().occupancy().collect();
    assert_eq!(taken, [0.0, 0.75, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]);
}
