//! Profiles, and the other settings that say what is usual.

use jamscope::monitor::{Baseline, Profile, Settings};
use jamscope::sim::Band;
use jamscope::{ChannelPlan, ChannelSet, Error, Model, Monitor, Slot};

use crate::recording::{
    CHANNELS, ON, Recording, SLOTS, SPOT, both, busy_band, during, nothing, spot,
};
use crate::report::{Report, assert_lasts, assert_near};

/// Written by the first release that had profiles, on channels 11 to 18 with a floor of -90 dB and a
/// carrier of -60 dB on channel 13. Never write it again.
const FORMAT_1: &str = include_str!("../fixtures/format-1/profile.json");

fn reference() -> Profile {
    Recording::of_band(&busy_band(), 9, 2000, nothing).watch().profile.unwrap()
}

fn against(profile: Profile, recording: &Recording) -> Report {
    recording.watch_with(|settings| settings.baseline = Baseline::Known(Box::new(profile)))
}

fn start(profile: Profile, plan: ChannelPlan) -> Result<Monitor, Error> {
    let mut settings = Settings::default();
    settings.baseline = Baseline::Known(Box::new(profile));
    Monitor::of_powers(Model::builtin(), plan, settings)
}

#[test]
fn a_constant_jammer_from_the_first_slot_takes_a_baseline_to_find() {
    let recording = Recording::of_band(&busy_band(), 1, SLOTS, spot);
    let unaided = recording.watch();
    unaided.expect([]);
    assert!(unaided.usual.iter().any(|usual| usual.is_steady && usual.channels == SPOT));

    let report = against(reference(), &recording);
    let [jammer] = report.expect(["constant (combat)"]);
    assert_lasts(jammer, 0..SLOTS, 0);
    assert_eq!(jammer.span(), SPOT);
    assert_near(jammer.above_usual.unwrap(), 20.0, 2.0);
}

#[test]
fn a_barrage_from_the_first_slot_is_found_with_a_baseline() {
    let recording = Recording::of_band(&busy_band(), 1, SLOTS, |_| ChannelSet::full(CHANNELS));
    let report = against(reference(), &recording);
    assert_lasts(report.expect(["barrage (combat)"])[0], 0..SLOTS, 0);
}

#[test]
fn the_carriers_of_a_baseline_are_idle_even_at_another_gain() {
    for gain in [0.0, 7.0, -7.0, 20.0, -20.0] {
        println!("the gain is {gain} dB");
        let mut recording = Recording::busy(1, nothing);
        recording.map_powers(0..SLOTS, |_, db| db + gain);
        let report = against(reference(), &recording);
        report.expect([]);
        assert_eq!(report.share("idle", 0..SLOTS), 1.0);
    }
}

#[test]
fn a_profile_does_not_hold_the_jammer_that_was_on_when_it_was_saved() {
    let jammed = Recording::of_band(&busy_band(), 9, 2000, during(300..2000, spot));
    let recording = Recording::of_band(&busy_band(), 1, SLOTS, spot);
    against(jammed.watch().profile.unwrap(), &recording).expect(["constant (combat)"]);
}

#[test]
fn a_profile_survives_being_saved() {
    let profile = reference();
    let json = profile.to_json();
    let opened = Profile::from_json(&json).unwrap();
    assert_eq!(opened.to_json(), json);
    assert!(opened == profile, "it is equal to the one that was saved");
    let recording = Recording::busy(1, spot);
    assert!(against(opened, &recording) == against(profile, &recording), "and it acts alike");
}

#[test]
fn a_profile_of_a_band_with_unread_channels_opens() {
    let mut recording = Recording::busy(1, nothing);
    recording.map_powers(0..SLOTS, |channel, db| match channel {
        0 => f32::NAN,
        1 => f32::INFINITY,
        2 => f32::NEG_INFINITY,
        _ => db,
    });
    let profile = Profile::from_json(&recording.watch().profile.unwrap().to_json()).unwrap();
    against(profile, &Recording::busy(2, spot)).expect(["constant (combat)"]);
}

#[test]
fn a_stored_profile_of_format_1_opens() {
    let profile = Profile::from_json(FORMAT_1).unwrap();
    let mut monitor = start(profile, ChannelPlan::new(11..=18).unwrap()).unwrap();
    let mut db = [-90.0; 8];
    db[2] = -60.0;
    for (floor, usual) in monitor.background().unwrap().floors().zip(db) {
        assert_near(floor, usual, 0.5);
    }
    db[6] = -65.0;
    let mut report = Report::default();
    for _ in 0..100 {
        monitor.push_powers(&db, |step| report.take(step)).unwrap();
    }
    report.finish(&mut monitor);
    assert_eq!(report.expect(["constant (combat)"])[0].span(), 6..7);
}

#[test]
fn a_damaged_profile_is_refused() {
    let damaged = [
        String::new(),
        "{}".into(),
        "11,12\n-90,-90\n".into(),
        FORMAT_1[..FORMAT_1.len() / 2].into(),
        FORMAT_1.replace("\"11\",", ""),
        FORMAT_1.replace("\"spread\":", "\"spread\":-"),
        FORMAT_1.replace("\"floor\":", "\"flor\":"),
        FORMAT_1.replacen("\"floor\":", "\"floor\":1e99,\"was\":", 1),
        r#"{"jamscope_profile":1,"labels":[],"background":{"channels":[],"gain":0}}"#.into(),
    ];
    for (case, json) in damaged.iter().enumerate() {
        let Err(error) = Profile::from_json(json) else { panic!("case {case} was accepted") };
        assert!(matches!(error, Error::Profile(_)), "{error}");
    }
}

#[test]
fn a_profile_from_a_later_release_is_refused_by_its_version() {
    let error = Profile::from_json(r#"{"jamscope_profile":2,"anything":[]}"#).unwrap_err();
    assert_eq!(
        error.to_string(),
        "the profile cannot be read: it has version 2, and this release reads version 1"
    );
}

#[test]
fn a_profile_of_other_channels_is_refused() {
    let refusal = |plan: Result<_, _>| {
        start(Profile::from_json(FORMAT_1).unwrap(), plan.unwrap()).unwrap_err().to_string()
    };
    assert_eq!(
        refusal(ChannelPlan::new(11..=26)),
        "the baseline has 8 channels, 11 to 18, and the input has 16 channels, 11 to 26"
    );
    assert_eq!(
        refusal(ChannelPlan::new([11, 12, 13, 14, 15, 16, 170, 18])),
        "the baseline has channel 17, and the input has channel 170 in its place"
    );
}

#[test]
fn a_trace_takes_no_baseline() {
    let mut settings = Settings::default();
    settings.baseline = Baseline::Known(Box::new(reference()));
    let header = Recording::of_slots([Slot::quiet(CHANNELS)]).header;
    let error = Monitor::new(Model::builtin(), &header, settings).unwrap_err();
    assert_eq!(error.to_string(), "a baseline does not apply to a trace");
}

#[test]
fn without_a_baseline_whatever_is_above_the_threshold_is_a_jammer() {
    let mut recording = Recording::of_band(&Band::default(), 1, SLOTS, spot);
    for row in &mut recording.rows {
        row.slot.jammed.extend((0..CHANNELS).filter(|&channel| row.power[channel] > -32.0));
    }
    let report = recording.watch_with(|settings| settings.baseline = Baseline::None);
    let [jammer] = report.expect(["constant (combat)"]);
    assert_lasts(jammer, 0..SLOTS, 1);
    assert_eq!((jammer.span(), jammer.above_usual), (SPOT, None));
    assert_near(jammer.level.unwrap(), -22.0, 1.0);
    assert!(report.usual.is_empty() && report.profile.is_none());
}

#[test]
fn ignored_channels_raise_nothing_and_hide_nothing_else() {
    let ignore = |settings: &mut Settings| settings.ignore = Some(spot(0));
    let report = Recording::busy(1, spot).watch_with(ignore);
    report.expect([]);
    assert_eq!(report.share("standing", 0..SLOTS), 1.0);

    let other = |_| ChannelSet::of(CHANNELS, 34..36);
    let report = Recording::busy(1, both(spot, other)).watch_with(ignore);
    let [jammer] = report.expect(["constant (combat)"]);
    assert_lasts(jammer, ON, 1);
    assert_eq!(jammer.span(), 34..36);
}

#[test]
fn ignored_channels_get_no_note() {
    let mut recording = Recording::busy(1, nothing);
    recording
        .map_powers(0..SLOTS, |channel, db| if SPOT.contains(&channel) { f32::NAN } else { db });
    assert!(recording.watch().has_note("unread-channels"));
    let report = recording.watch_with(|settings| settings.ignore = Some(spot(0)));
    assert!(!report.has_note("unread-channels"));
}

#[test]
fn settings_out_of_range_are_refused() {
    let is_refused = |choose: fn(&mut Settings)| {
        let mut settings = Settings::default();
        choose(&mut settings);
        let started =
            Monitor::of_powers(Model::builtin(), ChannelPlan::numbered(8).unwrap(), settings);
        matches!(started, Err(Error::Parameter(_)))
    };
    assert!(is_refused(|settings| settings.sensitivity = 0.0));
    assert!(is_refused(|settings| settings.sensitivity = f64::NAN));
    assert!(is_refused(|settings| settings.ignore = Some(ChannelSet::empty(9))));
}
