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
    let (clean, noisy, light) =
        (Sensing::default(), Sensing::noisy(0.05, 0.1), Sensing::noisy(0.01, 0.05));
    for (channels, sensing, floors) in [
        (12, clean, [0.0, 0.985]),
        (12, noisy, [0.82, 0.95]),
        (16, light, [0.9, 0.97]),
        (40, light, [0.9, 0.97]),
        (79, light, [0.9, 0.97]),
    ] {
        for (users, (switch_every, floor)) in
            (1..=4).flat_map(|users| [5, 45].into_iter().zip(floors).map(move |k| (users, k)))
        {
            let scenario = scenario(channels, users, switch_every, sensing);
            let score = |judge: Judge| judge.score(&scenario, Seed::new(2), 50_000).unwrap();
            let ours = score(Judge::Model(Model::builtin()));
            let floor =
                if floor == 0.0 { score(Judge::Bound).confusion.accuracy() - 0.03 } else { floor };
            assert!(
                ours.confusion.accuracy() >= floor && ours.calibration_error() < 0.03,
                "{:?}",
                scenario.params()
            );
            assert!(ours.unknown() < 0.02 || switch_every == 5 || sensing != clean);
        }
    }
}

#[test]
fn the_defender_meets_its_floors() {
    let play = |scenario: &Scenario| {
        let runs = Strategy::ALL.map(|strategy| {
            strategy.play(scenario, Model::builtin(), 0, Seed::new(2), 100_000).unwrap()
        });
        let best_rule =
            runs[..3].iter().map(jamscope_eval::defence::Delivery::delivered).fold(0.0, f64::max);
        (
            runs[3].delivered() - best_rule,
            runs[4].delivered() - runs[3].delivered(),
            runs[3].recognition.confusion.accuracy(),
        )
    };
    for users in 1..=4 {
        let (_, behind_oracle, recognition) = play(&scenario(12, users, 45, Sensing::default()));
        assert!(
            behind_oracle < 0.01 && recognition >= 0.97,
            "{users} users: {behind_oracle}, {recognition}"
        );
        for (switch_every, sensing) in [
            (5, Sensing::default()),
            (5, Sensing::noisy(0.05, 0.1)),
            (45, Sensing::noisy(0.05, 0.1)),
        ] {
            assert!(play(&scenario(12, users, switch_every, sensing)).0 > -0.005);
        }
    }
    let (lead, behind_oracle, recognition) =
        play(&Scenario::new(Params { users: 6, width: 5, ..Params::default() }).unwrap());
    assert!(
        lead >= 0.08 && behind_oracle < 0.015 && recognition >= 0.97,
        "{lead}, {behind_oracle}, {recognition}"
    );
}
