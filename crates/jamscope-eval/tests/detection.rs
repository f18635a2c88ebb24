//! The rules of the detection experiment, and its CFAR detector on simulated bands.

use jamscope::Model;
use jamscope::sim::Seed;
use jamscope_eval::Attack;
use jamscope_eval::detection::{Alarm, Cfar, Detector, Point, Scale, Trial};

fn score(attack: Attack, events: &[(usize, &str)]) -> Trial {
    let alarm = |&(slot, policy): &(usize, &str)| Alarm { slot, policy: Some(policy.into()) };
    Trial::score(attack, &events.iter().map(alarm).collect::<Vec<_>>())
}

#[test]
fn a_jammer_is_found_only_by_an_event_raised_while_it_is_on() {
    let delays = [299, 300, 449, 450].map(|slot| score(Attack::Spot, &[(slot, "combat")]).delay);
    assert_eq!(delays, [None, Some(0), Some(149), None]);
    assert!(!score(Attack::Spot, &[(450, "combat")]).is_named);
}

#[test]
fn a_jammer_is_named_by_one_event_for_each_of_its_policies() {
    let both = score(Attack::SpotAndSweep, &[(40, "random"), (307, "sweeping"), (320, "combat")]);
    assert_eq!(both, Trial { delay: Some(7), is_named: true });
    assert!(!score(Attack::SpotAndSweep, &[(307, "sweeping")]).is_named);
    assert!(!score(Attack::Sweep, &[(307, "random")]).is_named);
    assert!(!score(Attack::Sweep, &[(307, "sweeping"), (460, "sweeping")]).is_named);
}

#[test]
fn shares_count_every_jammer_and_the_delay_only_those_found() {
    let trials = [(Some(30), true), (None, false), (Some(4), true), (Some(9), false)]
        .map(|(delay, is_named)| Trial { delay, is_named });
    let point = Point { attack: Attack::Spot, level_db: 9.0, trials: trials.into() };
    assert_eq!(
        Point::table(&[point]),
        "| jammer | 9 dB |\n|---|---|\n| spot | 75.0 / 50.0 / 9 |\n"
    );
}

#[test]
fn a_cfar_detector_spends_its_whole_allowance_on_the_bands_it_was_calibrated_on() {
    let seed = Seed::new(2);
    for scale in Scale::ALL {
        // Four bands are 20,000 slots.
        let cfar = Cfar::calibrate(scale, 500.0, 4, seed, || {}).unwrap();
        let events = |threshold| {
            let detector = Detector::Cfar(Cfar { scale, threshold });
            detector.false_alarms(4, seed, || {}).unwrap().concat().len()
        };
        assert_eq!([cfar.threshold, cfar.threshold.next_down()].map(events), [10, 11]);
    }
}

#[test]
fn a_cfar_detector_finds_a_jammer_above_its_threshold_and_not_one_below() {
    let detector = Detector::Cfar(Cfar { scale: Scale::Power, threshold: 35.0 });
    let points = detector.detect(&[Attack::Barrage], &[20.0, 40.0], 4, Seed::new(3), || {});
    let found: Vec<_> = points.unwrap().iter().map(|point| point.found().mean).collect();
    assert_eq!(found, [0.0, 1.0]);
}

#[test]
fn a_point_depends_neither_on_the_threads_nor_on_the_other_points() {
    let detect = |threads, levels_db: &[f64]| {
        let monitor = Detector::Monitor(Model::builtin());
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| monitor.detect(&[Attack::Sweep], levels_db, 4, Seed::new(4), || {}))
    };
    assert_eq!(detect(1, &[20.0]).unwrap()[0], detect(3, &[6.0, 20.0]).unwrap()[1]);
}
