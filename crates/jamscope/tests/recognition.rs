//! The built-in model's verdicts and episodes, and what it must not claim.

use jamscope::data::{Row, Trace};
use jamscope::defence::{Defender, Request};
use jamscope::sim::{ChannelSet, Params, Scenario, Seed, Slot};
use jamscope::{ChannelError, Episode, Episodes, Error, Evidence, Model, Recognizer};

fn slots(toml: &str, count: usize) -> Vec<Slot> {
    let scenario =
        Scenario::new(Params::from_toml(&format!("switch_every = 100000\n{toml}")).unwrap())
            .unwrap();
    Trace::simulate(&scenario, Seed::new(3), count).slots
}

fn verdicts(slots: &[Slot]) -> Vec<String> {
    let mut recognizer = Recognizer::new(Model::builtin(), slots[0].channels()).unwrap();
    recognizer.observe_all(slots).unwrap().map(|verdict| verdict.policy().to_owned()).collect()
}

fn episodes(slots: &[Slot]) -> Vec<Episode> {
    let model = Model::builtin();
    let mut row = Row::new(slots[0].channels());
    let mut recognizer = Recognizer::new(model, slots[0].channels()).unwrap();
    let mut episodes = Episodes::new(model.classes(), slots[0].channels());
    let mut found = Vec::new();
    for (slot, index) in slots.iter().zip(0..) {
        row.slot.clone_from(slot);
        row.index = index;
        found.extend(episodes.push(&row, &recognizer.observe(slot).unwrap()));
    }
    found.extend(episodes.finish());
    found
}

#[test]
fn one_slot_at_a_time_gives_what_all_at_once_does() {
    let slots = slots("sensing.miss = 0.2", 100);
    let mut single = Recognizer::new(Model::builtin(), 12).unwrap();
    let mut batched = Recognizer::new(Model::builtin(), 12).unwrap();
    for (slot, together) in slots.iter().zip(batched.observe_all(&slots).unwrap()) {
        let alone = single.observe(slot).unwrap();
        assert!(
            alone
                .probabilities
                .iter()
                .zip(together.probabilities)
                .all(|(a, b)| (a - b).abs() < 1e-5)
        );
    }
    assert!(matches!(
        single.observe(&Slot::quiet(13)),
        Err(Error::Channel(ChannelError::OtherBand { found: 13, expected: 12, .. }))
    ));
}

#[test]
fn nothing_is_reactive_unless_the_users_are_seen_to_move() {
    for traffic in ["hidden = true", "hopping = 'fixed'"] {
        for policy in ["fast-reactive", "delayed-reactive"] {
            let slots =
                slots(&format!("policies = [{{ name = '{policy}' }}]\ntraffic.{traffic}"), 500);
            assert!(verdicts(&slots).iter().all(|verdict| !verdict.contains("reactive")));
        }
    }
}

#[test]
fn a_sweep_is_not_named_before_it_has_moved_twice() {
    let verdicts = verdicts(&slots("policies = [{ name = 'sweeping' }]", 3));
    assert_eq!(verdicts, ["unknown", "unknown", "sweeping"]);
}

#[test]
fn a_lost_slot_is_unknown_and_does_not_end_an_episode() {
    let slots = slots("policies = [{ name = 'sweeping' }]\nsensing.lost = 0.15", 500);
    let lost = slots.iter().zip(verdicts(&slots)).filter(|(slot, _)| slot.observed.is_empty());
    assert_eq!(
        lost.map(|(_, verdict)| verdict).collect::<std::collections::HashSet<_>>(),
        ["unknown".to_owned()].into()
    );
    assert_eq!(episodes(&slots).len(), 1);
}

#[test]
fn a_long_run_of_one_policy_does_not_drift() {
    for policy in jamscope::sim::policy::NAMES {
        let verdicts = verdicts(&slots(
            &format!("policies = [{{ name = '{policy}' }}]\nhold = 'forever'"),
            50_000,
        ));
        assert!(
            verdicts[40_000..].iter().filter(|verdict| *verdict == policy).count() > 9800,
            "{policy}"
        );
    }
}

#[test]
fn the_defender_acts_on_the_estimate_that_the_episode_reports() {
    for (policy, evidence, reason) in [
        (
            "name = 'sweeping', width = 2, step = -5",
            "width: 2, steps: [-5.0]",
            "2 wide moves by -5;",
        ),
        ("name = 'delayed-reactive', delay = 3", "delay: 3, share: 1.0", "a delay of 3 "),
    ] {
        let slots = slots(&format!("channels = 24\npolicies = [{{ {policy} }}]"), 100);
        let mut defender =
            Defender::new(Model::builtin(), Request::new(24, 2), Seed::new(1)).unwrap();
        slots.iter().for_each(|slot| _ = defender.observe(slot).unwrap());
        let found = format!("{:?}; {}", episodes(&slots)[0].evidence, defender.reason());
        assert!(found.contains(evidence) && found.contains(reason), "{found}");
    }
}

#[test]
fn episodes_tile_the_trace_and_carry_their_evidence() {
    let spells = [
        "name = 'idle'",
        "name = 'sweeping', width = 2, step = -2.5",
        "name = 'delayed-reactive', delay = 2",
        "name = 'sweeping', width = 4, dwell = 3",
        "name = 'fast-reactive'",
        "name = 'combat', hold = 'forever'",
    ];
    let slots = spells
        .map(|policy| slots(&format!("channels = 24\npolicies = [{{ {policy} }}]"), 200))
        .concat();
    let mut episodes = episodes(&slots);
    assert!(episodes.windows(2).all(|pair| pair[0].end.index + 1 == pair[1].start.index));
    assert_eq!(episodes.iter().map(|episode| episode.slots).sum::<u64>(), 1200);

    episodes.retain(|episode| episode.slots > 15);
    let policies: Vec<_> =
        episodes.iter().map(|episode| episode.policy.as_deref().unwrap()).collect();
    assert_eq!(
        policies,
        ["idle", "sweeping", "delayed-reactive", "sweeping", "fast-reactive", "combat"]
    );
    assert!(
        episodes
            .iter()
            .zip(0..)
            .all(|(episode, i)| episode.start.index.abs_diff(200 * i) < 15
                && episode.confidence > 0.9)
    );
    assert!(
        matches!(&episodes[1].evidence, Evidence::Sweep { width: 2, steps, dwell: 1 } if steps.len() == 1 && (steps[0] + 2.5).abs() < 0.1)
    );
    assert!(matches!(episodes[2].evidence, Evidence::Reaction { delay: 2, share: 0.9.. }));
    assert_eq!(episodes[3].evidence, Evidence::Sweep { width: 4, steps: vec![4.0], dwell: 3 });
    assert!(matches!(episodes[4].evidence, Evidence::Reaction { delay: 0, share: 0.9.. }));
    assert_eq!(
        episodes[5].evidence,
        Evidence::Steady(ChannelSet::of(24, slots[1199].jammed.iter()))
    );
}
