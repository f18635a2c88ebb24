//! Channel sets against `BTreeSet`, the simulator's invariants, and refused scenarios.

use std::collections::BTreeSet;

use jamscope_sim::{ChannelSet, Error, Params, Scenario, Seed, Sensing, Simulator};
use proptest::collection::btree_set;
use proptest::prelude::*;

fn two_sets() -> impl Strategy<Value = (usize, BTreeSet<usize>, BTreeSet<usize>)> {
    let band = prop_oneof![1..=130_usize, 1000..=1024_usize];
    band.prop_flat_map(|band| {
        (Just(band), btree_set(0..band, 0..=band.min(80)), btree_set(0..band, 0..=band.min(80)))
    })
}

proptest! {
    #[test]
    fn channel_sets_are_sets((band, a, b) in two_sets()) {
        let of = |set: &BTreeSet<usize>| ChannelSet::of(band, set.iter().copied());
        let (x, y) = (of(&a), of(&b));
        prop_assert!(x.iter().eq(a.iter().copied()));
        prop_assert!((0..band + 70).all(|c| x.contains(c) == a.contains(&c)));
        prop_assert_eq!((x.len(), x.is_empty(), x.overlap(&y)), (a.len(), a.is_empty(), (&a & &b).len()));

        let (mut union, mut common, mut rest) = (x.clone(), x.clone(), x);
        union |= &y;
        common &= &y;
        rest -= &y;
        prop_assert_eq!([&union, &common, &rest], [&of(&(&a | &b)), &of(&(&a & &b)), &of(&(&a - &b))]);
        rest.fill();
        prop_assert!(rest.iter().eq(0..band));
        rest.clone_from(&y);
        prop_assert_eq!(rest, y);
    }

    #[test]
    fn every_slot_is_consistent(channels in 1..200_usize, users in 1..9_usize, width in 1..9_usize, switch_every in 1..30_usize, error in 0.0..1.0, seed: u64) {
        let (users, width) = (users.min(channels), width.min(channels));
        let sensing = Sensing { unobserved: error, leakage: error, ..Sensing::noisy(error, error) };
        let params = Params { channels, users, width, switch_every, sensing, ..Params::default() };
        let mut simulator = Simulator::new(&Scenario::new(params).unwrap(), Seed::new(seed));
        for t in 0..100 {
            let step = simulator.step();
            prop_assert_eq!(step.slot.users.len(), users);
            prop_assert_eq!(step.jammed.len(), [width, users, users, users, width][step.class]);
            prop_assert_eq!(step.slot.jammed.overlap(&step.slot.observed), step.slot.jammed.len());
            prop_assert_eq!(step.switched, t % switch_every == 0);
        }
    }
}

#[test]
fn bad_scenarios_name_the_cause() {
    let refusal = |toml| Params::from_toml(toml).and_then(Scenario::new).unwrap_err();
    assert_eq!(refusal("users = 13"), Error::TooManyUsers { users: 13, channels: 12 });
    for (toml, cause) in [
        ("switch_every = 0", "switch_every must be from 1"),
        ("channels = 1025", "channels must be from 1 to 1024, not 1025"),
        ("channels = 2", "width must be from 1 to 2, not 3"),
        ("hold = 0", "hold must be from 1"),
        ("hold = 'long'", "a number of slots, or \"forever\""),
        ("policies = []", "at least one policy"),
        ("user = 2", "unknown field `user`"),
        ("sensing.miss = nan", "miss must be from 0 to 1, not NaN"),
        ("policies = [{ name = 'sweep' }]", "unknown variant `sweep`"),
        ("policies = [{ name = 'random', delay = 2 }]", "unknown field `delay`"),
        ("policies = [{ name = 'sweeping', step = 0 }]", "step must be from"),
        ("policies = [{ name = 'idle', probability = 2 }]", "probability must be from 0 to 1"),
    ] {
        let message = refusal(toml).to_string();
        assert!(message.contains(cause), "{toml}: {message}");
    }
}

#[test]
fn neighbouring_seeds_share_no_streams() {
    let children =
        (0..40).flat_map(|seed| (0..40).map(move |i| format!("{:?}", Seed::new(seed).child(i))));
    assert_eq!(children.collect::<BTreeSet<_>>().len(), 1600);
}
