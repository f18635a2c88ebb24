//! The encodings, and the batches that are cut from them.

use std::collections::BTreeSet;

use jamscope_core::ChannelPlan;
use jamscope_data::{Batch, Encoder, Encoding, Error, Examples, Sequences, Trace, Windows};
use jamscope_sim::{ChannelSet, Params, Scenario, Seed, Sensing, Slot};
use ndarray::{Axis, s};

fn trace(channels: usize, slots: usize, sensing: Sensing) -> Trace {
    let params = Params {
        channels,
        users: channels.min(2),
        width: channels.min(3),
        switch_every: 9,
        sensing,
        ..Params::default()
    };
    Trace::simulate(&Scenario::new(params).unwrap(), Seed::new(1), slots)
}

#[test]
fn the_papers_inputs_are_its_matrix_without_the_labels() {
    let trace = trace(12, 50, Sensing::default());
    let matrix = trace.to_matrix().unwrap();
    assert_eq!(matrix.dim(), (50, 25));
    assert_eq!(
        Encoding::Paper.encode(&trace.slots).unwrap(),
        matrix.slice(s![.., ..24]).mapv(f32::from)
    );
    assert!(
        matrix
            .column(24)
            .iter()
            .zip(&trace.labels)
            .all(|(code, label)| *code == label.unwrap() + 1)
    );
}

#[test]
fn relational_features_do_not_depend_on_which_channel_is_which() {
    for channels in [7, 12, 70] {
        let slots = trace(channels, 300, Sensing::default()).slots;
        let turn =
            |set: &ChannelSet| ChannelSet::of(channels, set.iter().map(|c| (c + 5) % channels));
        let turned: Vec<_> = slots
            .iter()
            .map(|s| Slot {
                users: turn(&s.users),
                jammed: turn(&s.jammed),
                observed: turn(&s.observed),
            })
            .collect();
        let [a, b] = [slots, turned].map(|slots| Encoding::Relational.encode(&slots).unwrap());
        // Rounding may break a tie between two equally good shifts either way.
        let differing = (a - b).iter().filter(|difference| difference.abs() > 1e-3).count();
        assert!(differing < 300, "{differing} values differ on {channels} channels");
    }
}

#[test]
fn an_unobserved_cell_is_not_a_free_one() {
    let mut slot = Slot::quiet(12);
    slot.users.insert(3);
    let free = Encoding::Relational.encode(&[slot.clone()]).unwrap();
    slot.set_sensed(3, None);
    assert_ne!(Encoding::Relational.encode(&[slot.clone()]).unwrap(), free);
    assert!(Encoding::Paper.encode(&[slot]).is_err());
}

#[test]
fn relational_features_stay_bounded_and_normal_on_any_band() {
    for channels in [1, 2, 3, 8, 64, 65, 1024] {
        let mut slots = trace(
            channels,
            200,
            Sensing { unobserved: 0.2, lost: 0.1, ..Sensing::noisy(0.3, 0.1) },
        )
        .slots;
        slots.extend(std::iter::repeat_n(Slot::quiet(channels), 10_000));
        let features = Encoding::Relational.encode(&slots).unwrap();
        assert!(
            features.iter().all(|value| value.abs() < 30.0 && !value.is_subnormal()),
            "{channels} channels"
        );
    }
}

#[test]
fn every_released_version_of_an_encoding_is_found() {
    // Stored models name these, so the list may only grow.
    let released = [("paper", 1, Encoding::Paper), ("relational", 1, Encoding::Relational)];
    for (name, version, encoding) in released {
        assert_eq!(Encoding::find(name, version), Ok(encoding));
    }
    for &encoding in Encoding::ALL {
        assert_eq!(Encoding::find(encoding.name(), encoding.version()), Ok(encoding));
        let newest: Encoding = encoding.name().parse().unwrap();
        assert!(newest.version() >= encoding.version());
    }
    assert_eq!(
        Encoding::find("paper", 9),
        Err(Error::UnknownVersion { name: "paper", version: 9 })
    );
    assert_eq!(Encoding::find("raw", 1), Err(Error::UnknownEncoding("raw".into())));
}

#[test]
fn each_feature_has_a_name_of_its_own() {
    let plan = ChannelPlan::numbered(5).unwrap();
    for &encoding in Encoding::ALL {
        let features = encoding.describe(&plan);
        let names: BTreeSet<_> = features.iter().map(|feature| &feature.name).collect();
        let input = Encoder::new(encoding, 5).unwrap().encode(&Slot::quiet(5)).unwrap().len();
        assert_eq!([features.len(), names.len(), encoding.features(5)], [input; 3]);
    }
}

#[test]
fn features_measure_what_their_names_say() {
    // A block of three that moves up by two, and one user who is always just ahead of it.
    let slot = |time: usize| Slot {
        users: ChannelSet::of(40, [(2 * time + 3) % 40]),
        jammed: ChannelSet::of(40, (2 * time..2 * time + 3).map(|channel| channel % 40)),
        observed: ChannelSet::full(40),
    };
    let inputs = Encoding::Relational.encode(&(0..30).map(slot).collect::<Vec<_>>()).unwrap();
    let features = Encoding::Relational.describe(&ChannelPlan::numbered(40).unwrap());
    let value = |name: &str| inputs[[29, features.iter().position(|f| f.name == name).unwrap()]];
    let squashed = |count: f32| 3.0 * count / (count + 4.0);
    for (name, expected) in [
        ("size_jammed", squashed(3.0)),
        ("size_newness", 4.0 / 34.0),
        ("steadiness_repeat", 1.0),
        ("shape_pairs", squashed(2.0)),
        ("shape_gaps", 0.0),
        ("reaction_0_misses", squashed(1.0)),
        ("reaction_1_share", 1.0),
        ("reaction_3_hits", 0.0),
        ("users_seen", 1.0),
        ("users_surplus", squashed(2.0)),
        ("hold_last_share", 1.0 / 3.0),
        ("trend_2_hits", squashed(3.0)),
        ("trend_8_double_hits", squashed(3.0)),
        ("trend_8_misses", 0.0),
    ] {
        assert!((value(name) - expected).abs() < 1e-6, "{name} is {}", value(name));
    }
    assert!(value("step_2_up") > value("step_1_up").max(value("step_2_down")));
    assert!(value("jump_peak") > value("jump_mirror") + 0.5);
}

/// Examples whose label is the number of their slot.
fn numbered(slots: u8) -> [Examples; 1] {
    let trace = Trace {
        labels: (0..slots).map(Some).collect(),
        ..trace(12, slots.into(), Sensing::default())
    };
    [Examples::new(&trace, Encoding::Paper).unwrap()]
}

#[test]
fn a_pass_takes_every_window_once_in_a_seeded_order() {
    let examples = numbered(24);
    let inputs = Encoding::Paper.encode(&trace(12, 24, Sensing::default()).slots).unwrap();
    let pass =
        |seed| Windows::new(&examples, 5, 4, Seed::new(seed)).unwrap().take(5).collect::<Vec<_>>();
    assert!(pass(1) == pass(1) && pass(1) != pass(2));
    let mut starts = BTreeSet::new();
    for batch in pass(1) {
        for (labels, window) in batch.labels.axis_iter(Axis(1)).zip(batch.inputs.axis_iter(Axis(1)))
        {
            let start = labels[0] as usize;
            assert!(starts.insert(start) && labels[4] == labels[0] + 4);
            assert_eq!(window, inputs.slice(s![start..start + 5, ..]));
        }
    }
    assert_eq!(starts, (0..20).collect());
    assert!(Windows::new(&examples, 25, 4, Seed::new(1)).is_err());
}

#[test]
fn rotation_moves_users_and_jammer_together() {
    let examples = numbered(5);
    let inputs = Encoding::Paper.encode(&trace(12, 5, Sensing::default()).slots).unwrap();
    let batch =
        Windows::new(&examples, 5, 200, Seed::new(1)).unwrap().rotated(true).next().unwrap();
    let shifts = batch.inputs.axis_iter(Axis(1)).map(|window| {
        let fits = |shift: &usize| {
            inputs
                .indexed_iter()
                .all(|((t, i), bit)| window[[t, i / 12 * 12 + (i + shift) % 12]] == *bit)
        };
        (0..12).find(fits).unwrap()
    });
    assert_eq!(shifts.collect::<BTreeSet<_>>().len(), 12);
}

#[test]
fn sequences_follow_a_trace_to_its_end() {
    let batches = Sequences::new([numbered(5), numbered(2)].into_iter().flatten(), 3, 1);
    let found: Vec<_> = batches
        .map(|batch| (batch.labels.into_iter().collect::<Vec<_>>(), batch.continues[0]))
        .collect();
    assert_eq!(
        found,
        [
            (vec![0, 1, 2], false),
            (vec![3, 4, Batch::UNLABELLED], true),
            (vec![0, 1, Batch::UNLABELLED], false)
        ]
    );
}

#[test]
fn held_out_labels_are_gone_from_what_is_trained_on() {
    let whole = trace(12, 1000, Sensing::default());
    let mut kept = whole.clone();
    let held = kept.hold_out();
    assert_eq!(held.labels.iter().flatten().count(), 100);
    assert!((0..1000).all(|t| kept.labels[t].xor(held.labels[t]) == whole.labels[t]));
}
