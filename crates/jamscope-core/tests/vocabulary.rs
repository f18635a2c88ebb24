//! Channel sets against `BTreeSet`, the consistency of slots, and the independence of seeds.

use std::collections::BTreeSet;

use jamscope_core::{ChannelSet, Error, Seed, Slot};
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
        let x = of(&a);
        let y = of(&b);
        prop_assert!(x.iter().eq(a.iter().copied()));
        prop_assert!(x.blocks().flatten().eq(x.iter()) && x.blocks().all(|block| !x.contains(block.end)));
        prop_assert!((0..band + 70).all(|c| x.contains(c) == a.contains(&c)));
        prop_assert_eq!((x.len(), x.is_empty(), x.overlap(&y)), (a.len(), a.is_empty(), (&a & &b).len()));

        let mut union = x.clone();
        let mut common = x.clone();
        let mut rest = x;
        union |= &y;
        common &= &y;
        rest -= &y;
        prop_assert_eq!([&union, &common, &rest], [&of(&(&a | &b)), &of(&(&a & &b)), &of(&(&a - &b))]);
        rest.fill();
        prop_assert!(rest.iter().eq(0..band));
        rest.clone_from(&y);
        prop_assert_eq!(rest, y);
    }
}

#[test]
fn neighbouring_seeds_share_no_streams() {
    let children =
        (0..40).flat_map(|seed| (0..40).map(move |i| format!("{:?}", Seed::new(seed).child(i))));
    assert_eq!(children.collect::<BTreeSet<_>>().len(), 1600);
}

#[test]
fn a_slot_that_contradicts_itself_fails_its_check() {
    let mut slot = Slot::quiet(100);
    slot.set_sensed(3, Some(true));
    slot.set_sensed(70, None);
    assert_eq!(slot.check(100), Ok(()));
    assert_eq!(slot.check(12), Err(Error::OtherBand { set: "jammed", found: 100, expected: 12 }));

    slot.jammed.insert(70);
    assert_eq!(slot.check(100), Err(Error::JammedUnobserved(70)));
    slot.users = ChannelSet::empty(99);
    assert_eq!(slot.check(100), Err(Error::OtherBand { set: "users", found: 99, expected: 100 }));
}
