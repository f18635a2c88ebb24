//! Each policy, wrapper and sensing error does what its documentation says.

use jamscope_sim::{ChannelSet, Params, Scenario, Seed, Simulator, Slot};

const SLOTS: usize = 24_000;

fn slots(toml: &str, count: usize) -> Vec<Slot> {
    let scenario = Scenario::new(Params::from_toml(toml).unwrap()).unwrap();
    let mut simulator = Simulator::new(&scenario, Seed::new(1));
    (0..count).map(|_| simulator.step().slot.clone()).collect()
}

/// One policy that never starts afresh.
fn alone(policy: &str, count: usize) -> Vec<Slot> {
    slots(&format!("switch_every = 1000000\npolicies = [{{ {policy} }}]"), count)
}

fn jammed(slots: &[Slot]) -> Vec<Vec<usize>> {
    slots.iter().map(|slot| slot.jammed.iter().collect()).collect()
}

/// The share of hits must be within 4.5 standard errors of `expected`.
#[track_caller]
fn assert_share(trials: impl IntoIterator<Item = bool>, expected: f64) {
    let (hits, count) =
        trials.into_iter().fold((0.0, 0.0), |(h, n), hit| (h + f64::from(hit), n + 1.0));
    let error = (expected * (1.0 - expected) / count).sqrt();
    assert!((hits / count - expected).abs() <= 4.5 * error, "{hits} of {count} is not {expected}");
}

/// Every pair of the 12 channels must be as likely as under a uniform draw of `size`.
#[track_caller]
fn assert_uniform<'a>(sets: &(impl Iterator<Item = &'a ChannelSet> + Clone), size: usize) {
    assert!(sets.clone().all(|set| set.len() == size));
    for a in 0..12 {
        assert_share(sets.clone().map(|set| set.contains(a)), size as f64 / 12.0);
        for b in 0..a {
            let both = sets.clone().map(|set| set.contains(a) && set.contains(b));
            assert_share(both, (size * (size - 1)) as f64 / 132.0);
        }
    }
}

#[test]
fn seeded_traces_are_pinned() {
    let traces = jamscope_sim::policy::NAMES.map(|name| {
        let slots = slots(&format!("hold = 2\npolicies = [{{ name = '{name}' }}]"), 4);
        slots
            .iter()
            .map(|slot| format!("{:?}{:?}", slot.users, slot.jammed))
            .collect::<Vec<_>>()
            .join(" ")
    });
    assert_eq!(
        traces,
        [
            "{5, 11}{5, 6, 7} {6, 9}{8, 9, 10} {2, 6}{0, 1, 11} {0, 5}{2, 3, 4}",
            "{5, 11}{4, 11} {6, 9}{6, 10} {2, 6}{6, 9} {0, 5}{7, 9}",
            "{5, 11}{5, 11} {6, 9}{6, 9} {2, 6}{2, 6} {0, 5}{0, 5}",
            "{5, 11}{8, 10} {6, 9}{5, 11} {2, 6}{6, 9} {0, 5}{2, 6}",
            "{5, 11}{4, 7, 10} {6, 9}{4, 7, 10} {2, 6}{6, 8, 9} {0, 5}{6, 8, 9}",
            "{5, 11}{} {6, 9}{} {2, 6}{} {0, 5}{}"
        ]
    );
}

#[test]
fn users_and_the_random_jammer_are_uniform_and_independent() {
    let slots = alone("name = 'random'", SLOTS);
    assert_uniform(&slots.iter().map(|slot| &slot.users), 2);
    assert_uniform(&slots.iter().map(|slot| &slot.jammed), 2);
    assert_share(slots.iter().map(|slot| slot.users == slot.jammed), 1.0 / 66.0);
    assert_share(slots.windows(2).map(|pair| pair[0].jammed == pair[1].jammed), 1.0 / 66.0);
}

#[test]
fn a_sweep_starts_anywhere_and_moves_by_its_width() {
    let slots = slots("switch_every = 6\npolicies = [{ name = 'sweeping' }]", SLOTS);
    let block = |first: usize| ChannelSet::of(12, (first..first + 3).map(|c| c % 12));
    let starts: Vec<_> = (slots.chunks(6))
        .map(|spell| {
            let start = (0..12).find(|&first| spell[0].jammed == block(first)).unwrap();
            assert!(spell.iter().enumerate().all(|(t, slot)| slot.jammed == block(start + 3 * t)));
            start
        })
        .collect();
    (0..12).for_each(|first| assert_share(starts.iter().map(|&start| start == first), 1.0 / 12.0));
}

#[test]
fn sweeps_follow_their_parameters() {
    // The course from the first slot in which the sweep arrives at `from`.
    let course = |parameters: &str, from: usize, count: usize| {
        let all = jammed(&alone(&format!("name = 'sweeping', width = 1, {parameters}"), 200));
        let start = (1..100).find(|&t| all[t] == [from] && all[t - 1] != [from]).unwrap();
        all[start..][..count]
            .iter()
            .map(|set| set.first().map_or(-1, |&c| c as i32))
            .collect::<Vec<_>>()
    };
    assert_eq!(course("step = -5", 7, 4), [7, 2, 9, 4]);
    assert_eq!(course("step = 0.5", 10, 5), [10, 10, 11, 11, 0]);
    assert_eq!(course("dwell = 3", 4, 7), [4, 4, 4, 5, 5, 5, 6]);
    assert_eq!(course("gap = 2", 10, 5), [10, 11, -1, -1, 0]);
    assert_eq!(course("step = 5, edge = 'restart'", 0, 5), [0, 5, 10, 0, 5]);
    assert_eq!(course("edge = 'bounce'", 11, 3), [11, 10, 9]);
}

#[test]
fn reactive_jammers_copy_the_users_across_switches() {
    for (policy, delay) in
        [("'fast-reactive'", 0), ("'delayed-reactive'", 1), ("'delayed-reactive', delay = 3", 3)]
    {
        let slots = slots(&format!("switch_every = 2\npolicies = [{{ name = {policy} }}]"), 500);
        assert!(slots.windows(delay + 1).all(|run| run[0].users == run[delay].jammed));
    }
}

#[test]
fn an_outnumbered_reactive_jammer_picks_evenly() {
    let slots = alone("name = 'fast-reactive', width = 1", SLOTS);
    assert!(
        slots.iter().all(|slot| slot.jammed.len() == 1 && slot.jammed.overlap(&slot.users) == 1)
    );
    assert_share(
        slots.iter().map(|slot| slot.jammed.iter().next() == slot.users.iter().next()),
        0.5,
    );
}

#[test]
fn combat_holds_uniform_channels() {
    let slots = alone("name = 'combat'", 10 * SLOTS);
    assert!(slots.chunks(10).all(|hold| hold.iter().all(|slot| slot.jammed == hold[0].jammed)));
    assert_uniform(&slots.iter().step_by(10).map(|slot| &slot.jammed), 3);

    let slots = alone("name = 'combat', hold = 'forever', aimed = true", 500);
    assert!(slots.iter().all(|slot| slot.jammed == slots[0].users));
}

#[test]
fn wrappers_rest_and_join_policies() {
    let steady = jammed(&alone("name = 'sweeping'", 8));
    let rested = |duty: &str| {
        jammed(&alone(&format!("name = 'sweeping', duty = {{ on = 2, off = 1{duty} }}"), 4))
    };
    assert_eq!(rested(""), [&steady[0][..], &steady[1], &[], &steady[3]]);
    assert_eq!(rested(", pause = true"), [&steady[0][..], &steady[1], &[], &steady[2]]);

    let slots = alone("name = 'fast-reactive', probability = 0.7", SLOTS);
    assert_share(slots.iter().map(|slot| slot.jammed == slot.users), 0.7);

    let slots = alone("name = 'fast-reactive', also = { name = 'delayed-reactive' }", 100);
    for pair in slots.windows(2) {
        let mut both = pair[0].users.clone();
        both |= &pair[1].users;
        assert_eq!(pair[1].jammed, both);
    }
}

#[test]
fn the_jammer_draws_policies_uniformly_at_the_stated_times() {
    for (switching, shortest, longest) in
        [("fixed", 6, 6..=6), ("jittered", 3, 9..=9), ("memoryless", 1, 30..=120)]
    {
        let params = Params::from_toml(&format!("switch_every = 6\nswitching = '{switching}'"));
        let mut simulator = Simulator::new(&Scenario::new(params.unwrap()).unwrap(), Seed::new(2));
        let steps: Vec<_> = (0..SLOTS)
            .map(|_| {
                let step = simulator.step();
                (step.class, step.switched)
            })
            .collect();
        assert_share(steps.iter().map(|step| step.1), 1.0 / 6.0);
        let spells: Vec<_> = steps.chunk_by(|_, next| !next.1).collect();
        assert!(spells.iter().all(|spell| spell.iter().all(|step| step.0 == spell[0].0)));
        let lengths = spells[..spells.len() - 1].iter().map(|spell| spell.len());
        assert_eq!(lengths.clone().min(), Some(shortest));
        assert!(longest.contains(&lengths.max().unwrap()));
        (0..5).for_each(|class| assert_share(spells.iter().map(|spell| spell[0].0 == class), 0.2));
    }
}

#[test]
fn users_follow_their_traffic() {
    let with = |traffic: &str| slots(&format!("[traffic]\n{traffic}"), SLOTS);
    let stays = |slots: &[Slot]| {
        slots.windows(2).map(|pair| pair[0].users == pair[1].users).collect::<Vec<_>>()
    };
    assert_share(stays(&with("hopping = 'fixed'")), 1.0);
    assert_share(stays(&with("linger = 0.5")), 0.5 + 0.5 / 66.0);
    assert_share(with("silence = 0.5").iter().map(|slot| slot.users.is_empty()), 0.25);
    assert!(
        with("hidden = true").iter().all(|slot| slot.users.is_empty() && !slot.jammed.is_empty())
    );
    let slots = with("hopping = 'sequence'");
    assert!(
        slots.windows(13).all(|run| run[0].users == run[12].users && run[0].users != run[1].users)
    );
}

#[test]
fn sensing_errs_at_the_stated_rates() {
    // The jammer copies the one user, so that the trace holds the truth.
    let with = |sensing: &str| {
        slots(
            &format!("users = 1\npolicies = [{{ name = 'fast-reactive' }}]\n[sensing]\n{sensing}"),
            SLOTS,
        )
    };
    let at_distance = |slots: &[Slot], distance: usize| {
        let cells = slots.iter().flat_map(|slot| (0..12).map(move |channel| (slot, channel)));
        let near =
            cells.filter(|(slot, c)| slot.users.iter().any(|user| user.abs_diff(*c) == distance));
        near.map(|(slot, channel)| slot.sensed(channel)).collect::<Vec<_>>()
    };
    for (sensing, reading, shares) in [
        ("false_alarm = 0.05\nmiss = 0.1", Some(true), [0.9, 0.05, 0.05]),
        ("false_alarm = 1", Some(true), [1.0, 1.0, 1.0]),
        ("leakage = 0.3", Some(true), [1.0, 0.3, 0.0]),
        ("miss = 1\npacket_loss = 0.1", Some(true), [0.1, 0.0, 0.0]),
        ("unobserved = 0.2", None, [0.2, 0.2, 0.2]),
        ("blind = 'used'", None, [1.0, 0.0, 0.0]),
        ("blind = 'beside'", None, [0.0, 1.0, 0.0]),
        ("blind = 'around'", None, [1.0, 1.0, 0.0]),
    ] {
        let slots = with(sensing);
        for (distance, share) in shares.into_iter().enumerate() {
            assert_share(at_distance(&slots, distance).iter().map(|&cell| cell == reading), share);
        }
    }
    assert_share(with("lost = 0.1").iter().map(|slot| slot.observed.is_empty()), 0.1);
}

#[test]
fn a_carrier_keeps_its_place_while_its_edges_waver() {
    let steady = jammed(&alone("name = 'carrier', share = 0.5", 100));
    assert!(steady.iter().all(|block| *block == steady[0]));
    assert_eq!((steady[0].len(), steady[0][5] - steady[0][0]), (6, 5));

    let wavering = jammed(&alone("name = 'carrier', share = 0.5, waver = 0.4", 100));
    assert!(wavering.iter().any(|block| *block != wavering[0]));
    assert!(wavering.iter().all(|block| block.contains(&steady[0][3])));
}

#[test]
fn bursts_come_at_their_rate_and_cluster_as_asked() {
    let busy = |policy| alone(policy, SLOTS).into_iter().map(|slot| !slot.jammed.is_empty());
    // A Poisson count with mean m is zero with probability e^-m.
    assert_share(busy("name = 'bursts', rate = 0.5"), 1.0 - (-0.5_f64).exp());
    assert_share(
        busy("name = 'bursts', rate = 0.5, clustering = 4"),
        (1.0 - (-2.0_f64).exp()) / 4.0,
    );
    assert_share(busy("name = 'bursts', rate = 0"), 0.0);
}
