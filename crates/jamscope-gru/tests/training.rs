//! Training learns, repeats itself, and fails clearly.

mod common;

use std::ops::ControlFlow;

use jamscope::data::{Encoding, Trace};
use jamscope::kernel::Precision;
use jamscope::sim::{Params, Scenario, Seed};
use jamscope::{Model, Recognizer};
use jamscope_gru::{Error, Recipe, Trainer, world};

fn scenario(switch_every: usize) -> Scenario {
    Scenario::new(Params { users: 3, switch_every, ..Params::default() }).unwrap()
}

/// Each slot's likeliest class and probabilities.
fn verdicts(model: &Model, trace: &Trace) -> Vec<(usize, Vec<f32>)> {
    let mut recognizer = Recognizer::new(model, 12).unwrap();
    recognizer
        .observe_all(&trace.slots)
        .unwrap()
        .map(|verdict| (verdict.likeliest, verdict.probabilities.to_vec()))
        .collect()
}

fn accuracy(model: &Model) -> f64 {
    let trace = Trace::simulate(&scenario(45), Seed::new(99), 10_000);
    assert_eq!(model.classes(), trace.classes);
    let right = verdicts(model, &trace)
        .into_iter()
        .zip(trace.labels)
        .filter(|((class, _), label)| Some(*class as u8) == *label);
    right.count() as f64 / 10_000.0
}

const QUICK: Recipe = Recipe { hidden: 24, batches: 400, ..Recipe::relational() };

#[test]
fn the_papers_recipe_reaches_the_papers_accuracy_on_each_device() {
    for backend in common::backends() {
        let model = Trainer::new(Recipe::paper(), Seed::new(1))
            .on(backend)
            .scenario(&scenario(45))
            .unwrap();
        assert!(accuracy(&Model::from_bytes(&model.to_bytes()).unwrap()) > 0.95, "{backend}");
    }
}

#[test]
fn a_relational_model_learns_from_a_scenario_or_from_traces() {
    assert!(accuracy(&Trainer::new(QUICK, Seed::new(1)).scenario(&scenario(45)).unwrap()) > 0.98);
    // One trace numbers its classes in another order, and one has a stretch without labels.
    let mut traces = [1, 2].map(|seed| Trace::simulate(&scenario(45), Seed::new(seed), 5000));
    traces[0].relabel(&mut vec!["combat".into(), "random".into()]).unwrap();
    traces[1].labels[1000..2000].fill(None);
    assert!(accuracy(&Trainer::new(QUICK, Seed::new(1)).traces(traces.into()).unwrap()) > 0.97);
}

#[test]
fn fixed_point_keeps_its_stated_bound() {
    // Three users and K = 5 leave the most verdicts in the balance.
    let paper = Trainer::new(Recipe::paper(), Seed::new(1)).scenario(&scenario(5)).unwrap();
    let trace = Trace::simulate(&scenario(5), Seed::new(2), 200_000);
    for model in [&paper, Model::builtin()] {
        let float = verdicts(model, &trace);
        let fixed = verdicts(&model.clone().with_precision(Precision::Fixed), &trace);
        let changed = float.iter().zip(&fixed).filter(|(a, b)| a.0 != b.0).count();
        let errors = float
            .iter()
            .zip(&fixed)
            .flat_map(|(a, b)| a.1.iter().zip(&b.1).map(|(a, b)| (a - b).abs()));
        let worst = errors.fold(0.0, f32::max);
        println!("{changed} verdicts changed; the worst error is {worst}");
        assert!(changed < 20 && worst > 0.0 && worst < 1e-3);
    }
}

#[test]
fn progress_is_reported_and_divergence_is_an_error() {
    let mut losses = Vec::new();
    Trainer::new(QUICK, Seed::new(1))
        .on_progress(|progress| losses.push(progress.loss))
        .scenario(&scenario(45))
        .unwrap();
    assert!(losses.len() == 400 && losses[399] < losses[0] / 5.0);

    let wild = Recipe { learning_rate: 1e30, ..Recipe::paper() };
    assert!(matches!(
        Trainer::new(wild, Seed::new(1)).scenario(&scenario(45)),
        Err(Error::Diverged { .. })
    ));
}

#[test]
fn traces_that_cannot_be_learned_from_are_refused() {
    let train = |traces| {
        Trainer::new(Recipe::paper(), Seed::new(1)).traces(traces).unwrap_err().to_string()
    };
    let trace = |channels, slots| {
        Trace::simulate(
            &Scenario::new(Params { channels, ..Params::default() }).unwrap(),
            Seed::new(1),
            slots,
        )
    };
    assert!(
        train(vec![Trace { labels: vec![None; 50], ..trace(12, 50) }])
            .contains("no slot is labelled")
    );
    assert!(train(vec![trace(12, 50), trace(16, 50)]).contains("12 and 16 channels"));
    for mislabelled in [
        Trace { slots: Vec::new(), ..trace(12, 50) },
        Trace { classes: Vec::new(), ..trace(12, 50) },
    ] {
        assert!(train(vec![mislabelled]).contains("one label for each slot"));
    }
    assert!(train(vec![trace(12, 10)]).contains("10 slots do not fill a window of 20"));
}

#[test]
fn a_slot_that_contradicts_itself_is_refused_and_not_skipped() {
    let mut trace = Trace::simulate(&scenario(45), Seed::new(1), 100);
    trace.slots[50].observed.clear();
    for recipe in [Recipe::paper(), QUICK] {
        let refusal = Trainer::new(recipe, Seed::new(1)).traces(vec![trace.clone()]).unwrap_err();
        assert!(refusal.to_string().contains("jammed, but not as observed"), "{refusal}");
    }
}

#[test]
fn recipes_that_cannot_work_are_refused() {
    for (recipe, cause) in [
        (
            Recipe { learning_rate: -0.01, ..QUICK },
            "learning_rate must be positive and finite, not -0.01",
        ),
        (
            Recipe { learning_rate: 0.0, ..QUICK },
            "learning_rate must be positive and finite, not 0",
        ),
        (
            Recipe { weight_decay: -1.0, ..QUICK },
            "weight_decay must be finite and not negative, not -1",
        ),
        (Recipe { clip: -1.0, ..QUICK }, "clip must be positive, not -1"),
        (Recipe { clip: f64::NAN, ..QUICK }, "clip must be positive, not NaN"),
    ] {
        let refusal = Trainer::new(recipe, Seed::new(1)).scenario(&scenario(45)).unwrap_err();
        assert_eq!(refusal.to_string(), cause);
    }
    let paper_on_any_band = Trainer::new(Recipe::paper(), Seed::new(1)).world();
    assert!(matches!(paper_on_any_band, Err(Error::Unsuitable { encoding: Encoding::Paper, .. })));
}

#[test]
fn every_encoding_trains_a_model_of_its_own_kind() {
    for &encoding in Encoding::ALL {
        let recipe = Recipe { batches: 1, ..Recipe::for_encoding(encoding).unwrap() };
        let model = Trainer::new(recipe, Seed::new(1)).scenario(&scenario(45)).unwrap();
        assert_eq!(
            (model.encoding(), model.weights().shape().inputs()),
            (encoding, encoding.features(12))
        );
    }
}

#[test]
fn the_callback_can_cancel_training() {
    let mut reports = 0;
    let result = Trainer::new(Recipe::builtin(), Seed::new(1))
        .on_progress(|progress| {
            reports += 1;
            if progress.batch == 5 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })
        .world();
    assert!(matches!(result, Err(Error::Cancelled { batch: 5 })));
    assert_eq!(reports, 5);
}

#[test]
fn the_built_in_model_was_trained_on_this_encoder_and_this_world() {
    let advice = "rebuild it: jamscope train --builtin --seed 0 -o crates/jamscope/models/builtin.safetensors";
    assert_eq!(Model::builtin().training()["source"]["world"], world::fingerprint(), "{advice}");
}

#[test]
fn every_world_in_the_mixture_is_sound() {
    let mut counts = [0; 6];
    for trace in (0..3000).map(|seed| world::trace(Seed::new(seed))) {
        assert!((6..=256).contains(&trace.slots[0].channels()));
        trace.labels.iter().for_each(|label| counts[usize::from(label.unwrap())] += 1);
    }
    assert!(counts.iter().all(|&count| count > 150_000), "{counts:?}");
}
