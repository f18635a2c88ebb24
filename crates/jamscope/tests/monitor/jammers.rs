//! Jammers among ordinary traffic, in recordings of power.

use jamscope::sense::{self, Sensor};
use jamscope::sim::{Band, Receiver};
use jamscope::{ChannelSet, Evidence, Seed, Transmission};

use crate::recording::{
    CHANNELS, HOP_LIST, ON, Recording, SLOTS, SPOT, both, busy_band, during, hop_list, nothing,
    random, spot, sweep,
};
use crate::report::{assert_lasts, assert_near};

/// Each kind of jammer is tried against this many draws of the traffic.
fn seeds() -> impl Iterator<Item = u64> {
    (1..=3).inspect(|seed| println!("the seed is {seed}"))
}

#[test]
fn a_spot_is_one_constant_jammer() {
    for seed in seeds() {
        let report = Recording::busy(seed, spot).watch();
        let [jammer] = report.expect(["constant (combat)"]);
        assert_lasts(jammer, ON, 1);
        assert_eq!(jammer.span(), SPOT);
        assert_near(jammer.duty, 1.0, 0.01);
        assert_near(jammer.above_usual.unwrap(), 20.0, 1.5);
        assert_near(jammer.level.unwrap(), -22.0, 2.0);
        assert!(report.announced[0] <= ON.start + 20 && report.open.is_empty());
        assert_eq!(report.share("combat", ON.start + 20..ON.end), 1.0);
        assert_eq!(report.share("standing", ON.end + 10..SLOTS), 1.0);
    }
}

#[test]
fn a_spot_that_is_on_in_one_slot_of_five_is_one_pulsed_jammer() {
    for seed in seeds() {
        let pulsed = |slot| if slot % 5 == 0 { spot(slot) } else { nothing(slot) };
        let report = Recording::busy(seed, pulsed).watch();
        let [jammer] = report.expect(["pulsed (combat)"]);
        assert_lasts(jammer, ON, 5);
        assert_eq!(jammer.evidence, Evidence::Pulses { channels: spot(0), period: 5 });
        assert_near(jammer.duty, 0.2, 0.02);
    }
}

#[test]
fn a_barrage_is_one_jammer() {
    for seed in seeds() {
        let report = Recording::busy(seed, |_| ChannelSet::full(CHANNELS)).watch();
        let [jammer] = report.expect(["barrage (combat)"]);
        assert_lasts(jammer, ON, 1);
        assert_eq!(jammer.span(), 0..CHANNELS);
        assert_near(jammer.duty, 1.0, 0.01);
    }
}

#[test]
fn a_sweep_is_one_jammer_with_its_step() {
    for seed in seeds() {
        let report = Recording::busy(seed, sweep).watch();
        let [jammer] = report.expect(["sweeping"]);
        assert_lasts(jammer, ON, 3);
        assert_eq!(jammer.span(), 0..CHANNELS);
        assert_near(jammer.duty, 1.0, 0.1);
        let Evidence::Sweep { width: 4, steps, dwell: 1 } = &jammer.evidence else {
            panic!("{:?}", jammer.evidence)
        };
        assert_near(steps[0], 3.0, 0.1);
    }
}

#[test]
fn a_hop_list_is_one_hopping_jammer_with_its_period() {
    for seed in seeds() {
        let report = Recording::busy(seed, hop_list).watch();
        let [jammer] = report.expect(["hopping"]);
        assert_lasts(jammer, ON, 7);
        let places = HOP_LIST.into_iter().flat_map(|first| first..first + 2);
        assert_eq!(jammer.channels, ChannelSet::of(CHANNELS, places));
        assert_eq!(jammer.evidence, Evidence::Hops { places: 7, period: Some(7) });
        assert_near(jammer.duty, 1.0, 0.1);
    }
}

#[test]
fn a_random_jammer_is_one_jammer() {
    for seed in seeds() {
        let report = Recording::busy(seed, random(4, seed)).watch();
        let [jammer] = report.expect(["random"]);
        assert_lasts(jammer, ON, 10);
        assert!(jammer.span().len() >= CHANNELS - 4);
        assert_near(jammer.duty, 1.0, 0.1);
    }
}

#[test]
fn a_spot_beside_a_sweep_is_two_jammers() {
    for seed in seeds() {
        let report = Recording::busy(seed, both(during(350..550, spot), sweep)).watch();
        let [constant, sweeping] = report.expect(["constant (combat)", "sweeping"]);
        assert_lasts(constant, 350..550, 3);
        assert_eq!(constant.span(), SPOT);
        assert_lasts(sweeping, ON, 3);
    }
}

#[test]
fn a_sweep_is_found_from_the_first_slot() {
    let report = Recording::of_band(&busy_band(), 1, SLOTS, sweep).watch();
    let [jammer] = report.expect(["sweeping"]);
    assert_lasts(jammer, 0..SLOTS, 10);
    assert_eq!(report.open, [jammer.id]);
}

#[test]
fn a_jammer_that_stays_is_never_absorbed() {
    let on = 300..20_300;
    let report = Recording::of_band(&busy_band(), 1, 20_600, during(on.clone(), spot)).watch();
    let [jammer] = report.expect(["constant (combat)"]);
    assert_lasts(jammer, on.clone(), 1);
    assert_near(jammer.above_usual.unwrap(), 20.0, 1.5);
    assert_eq!(report.share("combat", on.start + 20..on.end), 1.0);
    assert!(report.usual.iter().all(|usual| !usual.channels.contains(&SPOT.start)));
}

#[test]
fn a_higher_sensitivity_confirms_a_jammer_sooner() {
    let recording = Recording::busy(1, spot);
    let announced = [1e-4, 1.0, 100.0].map(|sensitivity| {
        recording.watch_with(|settings| settings.sensitivity = sensitivity).announced[0]
    });
    assert!(announced.is_sorted_by(|slow, quick| slow > quick), "{announced:?}");
}

/// A network that hops at random on a busy band, through a sensor that is given its schedule. During
/// [`ON`], a jammer takes the channels that it used `delay` slots before.
fn reaction_in_power(seed: u64, delay: Option<u64>) -> Recording {
    let band = Band { users_db: Some(25.0), ..busy_band() };
    let used: Vec<_> = (0..SLOTS).map(random(2, seed)).collect();
    let jam = |slot| delay.map_or(nothing(slot), |delay| used[(slot - delay) as usize].clone());
    let jammed: Vec<_> = (0..SLOTS).map(during(ON, jam)).collect();
    let mut sent = Vec::new();
    for (slot, (used, jammed)) in (0..).zip(used.iter().zip(&jammed)) {
        let send =
            |channel| Transmission::new(slot, channel).with_outcome(!jammed.contains(channel));
        sent.extend(used.iter().map(send));
    }
    let mut settings = sense::Settings::default();
    settings.schedule = Some(sent.into_iter().collect());

    let mut sensor = Sensor::new(CHANNELS, settings).unwrap();
    let mut receiver = Receiver::new(&band, CHANNELS, Seed::new(seed)).unwrap();
    let mut recording = Recording::of_band(&band, seed, 0, nothing);
    recording.header.has_users = true;
    for (used, jammed) in used.iter().zip(&jammed) {
        recording.rows.extend_from_slice(sensor.push(receiver.measure(jammed, used)).unwrap());
    }
    recording.rows.extend_from_slice(sensor.finish().unwrap());
    recording
}

#[test]
fn a_network_with_a_schedule_is_no_jammer() {
    for seed in seeds() {
        reaction_in_power(seed, None).watch().expect([]);
    }
}

#[test]
fn a_fast_reaction_is_found_from_lost_packets() {
    for seed in seeds() {
        let report = reaction_in_power(seed, Some(0)).watch();
        let [jammer] = report.expect(["fast-reactive"]);
        assert_lasts(jammer, ON, 3);
        assert!(matches!(jammer.evidence, Evidence::Reaction { delay: 0, share } if share > 0.9));
    }
}

#[test]
fn a_delayed_reaction_is_found_in_power() {
    for seed in seeds() {
        let report = reaction_in_power(seed, Some(2)).watch();
        let [jammer] = report.expect(["delayed-reactive"]);
        assert_lasts(jammer, ON, 3);
        assert!(matches!(jammer.evidence, Evidence::Reaction { delay: 2, share } if share > 0.7));
    }
}
