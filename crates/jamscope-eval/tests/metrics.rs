//! The metrics on a trace worked by hand, and the figures that the built-in model is held to.

use jamscope::sim::{Params, Scenario, Seed, Sensing};
use jamscope::{Model, Verdict};
use jamscope_eval::defence::Strategy;
use jamscope_eval::{Judge, Score, monte_carlo};

#[test]
fn metrics_match_a_worked_example() {
    let classes = ["a", "b", "c"].map(String::from);
    let mut score = Score::new(&classes);
    // The policy changes twice; the first change takes two slots to notice. One verdict strays.
    for (truth, called) in "aaabbbbaaa".chars().zip([0, 2, 0, 0, 0, 1, 1, 0, 0, 0]) {
        let mut probabilities = if called == 2 { [0.3; 3] } else { [0.05; 3] };
        probabilities[called] = if called == 2 { 0.4 } else { 0.9 };
        score.add(&truth.to_string(), &Verdict::new(&classes, &probabilities));
    }
    assert_eq!(
        (score.confusion.accuracy(), score.confusion.recall("b"), score.confusion.share("a", "c")),
        (0.7, 0.5, 1.0 / 6.0)
    );
    assert_eq!(
        (score.detection_delay(), score.false_switches(), score.unknown()),
        (1.0, 100.0, 0.1)
    );
    assert!((score.calibration_error() - (0.4 + (8.1 - 7.0)) / 10.0).abs() < 1e-6);
    assert_eq!([&score, &score].into_iter().collect::<Score>().confusion.total(), 20);
    assert!(score.confusion.to_string().ends_with("b                   50.00   50.00    0.00"));
}

#[test]
fn each_run_has_its_own_stream_in_every_setting() {
    let results = monte_carlo(
        &[10, 20],
        3,
        Seed::new(1),
        || {},
        |&setting, seed| Ok::<_, ()>((setting, seed)),
    )
    .unwrap();
    assert_eq!(
        results,
        [10, 20].map(|setting| (0..3)
            .map(|run| (setting, Seed::new(1).child(run)))
            .collect::<Vec<_>>())
    );
}

fn scenario(channels: usize, users: usize, switch_every: usize, sensing: Sensing) -> Scenario {
    Scenario::new(Params { channels, users, switch_every, sensing, ..Params::default() }).unwrap()
}

#[test]
fn the_built_in_model_meets_its_floors() {
    let clean = Sensing::default();
    let noisy = Sensing::noisy(0.05, 0.1);
    let light = Sensing::noisy(0.01, 0.05);
    // Each limit lies a little beyond the figure in the manual's accuracy table.
    for (channels, sensing, switch_every, least_accuracy, most_unknown) in [
        (12, clean, 5, 0.93, 0.02),
        (12, clean, 45, 0.985, 0.005),
        (12, noisy, 5, 0.86, 0.06),
        (12, noisy, 45, 0.96, 0.015),
        (16, light, 5, 0.92, 0.03),
        (16, light, 45, 0.98, 0.01),
        (40, light, 5, 0.93, 0.03),
        (40, light, 45, 0.98, 0.01),
        (79, light, 5, 0.93, 0.03),
        (79, light, 45, 0.98, 0.01),
    ] {
        for users in 1..=4 {
            let scenario = scenario(channels, users, switch_every, sensing);
            let score = |judge: Judge| judge.score(&scenario, Seed::new(2), 50_000).unwrap();
            let ours = score(Judge::Model(Model::builtin()));
            let accuracy = ours.confusion.accuracy();
            let setting = format!("L = {channels}, N = {users}, K = {switch_every}, {sensing:?}");
            assert!(accuracy >= least_accuracy, "accuracy {accuracy} at {setting}");
            assert!(ours.unknown() < most_unknown, "{} unknown at {setting}", ours.unknown());
            assert!(ours.calibration_error() < 0.03, "calibration at {setting}");
            if sensing == clean {
                let bound = score(Judge::Bound).confusion.accuracy();
                assert!(accuracy > bound - 0.03, "{accuracy} against {bound} at {setting}");
            }
        }
    }
}

#[test]
fn the_defender_meets_its_floors() {
    struct Standing {
        ahead_of_rules: f64,
        behind_oracle: f64,
        recognition: f64,
    }
    let play = |scenario: &Scenario| {
        let [random, blacklist, avoid_all, ours, oracle] = Strategy::ALL.map(|strategy| {
            strategy.play(scenario, Model::builtin(), 0, Seed::new(2), 100_000).unwrap()
        });
        let best_rule = random.delivered().max(blacklist.delivered()).max(avoid_all.delivered());
        Standing {
            ahead_of_rules: ours.delivered() - best_rule,
            behind_oracle: oracle.delivered() - ours.delivered(),
            recognition: ours.recognition.confusion.accuracy(),
        }
    };
    for users in 1..=4 {
        let Standing { behind_oracle, recognition, .. } =
            play(&scenario(12, users, 45, Sensing::default()));
        assert!(
            behind_oracle < 0.01 && recognition >= 0.97,
            "{users} users: {behind_oracle}, {recognition}"
        );
        for (switch_every, sensing) in [
            (5, Sensing::default()),
            (5, Sensing::noisy(0.05, 0.1)),
            (45, Sensing::noisy(0.05, 0.1)),
        ] {
            let lead = play(&scenario(12, users, switch_every, sensing)).ahead_of_rules;
            assert!(lead > -0.005, "{users} users, K = {switch_every}, {sensing:?}: {lead}");
        }
    }
    let Standing { ahead_of_rules, behind_oracle, recognition } =
        play(&Scenario::new(Params { users: 6, width: 5, ..Params::default() }).unwrap());
    assert!(
        ahead_of_rules >= 0.08 && behind_oracle < 0.015 && recognition >= 0.97,
        "{ahead_of_rules}, {behind_oracle}, {recognition}"
    );
}
