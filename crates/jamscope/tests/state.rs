//! Resetting and cloning, many links at once, and slots that must leave the state as it was.

use jamscope::data::{Encoder, Encoding, Trace};
use jamscope::defence::{Advice, Advisor, Defender, Planner, Request};
use jamscope::sense::Sensor;
use jamscope::sim::{Params, Scenario, Simulator};
use jamscope::{
    ChannelError, ChannelSet, Episodes, Error, LinkRecognizer, Model, Notes, Recognizer, Seed,
    Slot, Verdict,
};

fn scenario() -> Scenario {
    Scenario::new(Params { switch_every: 9, ..Params::default() }).unwrap()
}

fn slots(seed: u64) -> Vec<Slot> {
    Trace::simulate(&scenario(), Seed::new(seed), 60).slots
}

/// A model that carries its state, and one that reads windows.
fn models() -> [Model; 2] {
    let paper = Model::from_bytes(include_bytes!("fixtures/format-1/paper.safetensors"));
    [Model::builtin().clone(), paper.unwrap()]
}

#[derive(Debug, PartialEq)]
struct Said {
    class: Option<usize>,
    probabilities: Vec<f32>,
}

fn said(verdict: Verdict) -> Said {
    Said { class: verdict.class, probabilities: verdict.probabilities.to_vec() }
}

fn recognize(recognizer: &mut Recognizer, slots: &[Slot]) -> Vec<Said> {
    slots.iter().map(|slot| said(recognizer.observe(slot).unwrap())).collect()
}

#[test]
fn a_reset_recogniser_is_new_and_a_clone_carries_on() {
    for model in models() {
        let mut recognizer = Recognizer::new(&model, 12).unwrap();
        let first = recognize(&mut recognizer, &slots(1));
        let second = recognize(&mut recognizer.clone(), &slots(1));
        assert!(second == recognize(&mut recognizer, &slots(1)) && second != first);
        recognizer.reset();
        assert!(recognizer.verdict().is_none());
        assert_eq!(recognize(&mut recognizer, &slots(1)), first);
    }
}

#[test]
fn a_reset_advisor_is_new_and_a_clone_carries_on() {
    let advise = |advisor: &mut Advisor| -> Vec<Advice> {
        let after = |slot: &Slot| {
            advisor.observe(slot).unwrap();
            advisor.advice()
        };
        slots(1).iter().map(after).collect()
    };
    let mut advisor = Advisor::new(Model::builtin(), Request::new(12, 3), Seed::new(1)).unwrap();
    let first = advise(&mut advisor);
    let second = advise(&mut advisor.clone());
    assert!(second == advise(&mut advisor) && second != first);
    advisor.reset();
    assert_eq!(advise(&mut advisor), first);
}

#[test]
fn a_simulator_resets_its_defender_and_can_move_to_another_thread() {
    fn is_shareable<T: Clone + Send + Sync>(_: &T) {}
    let play = |simulator: &mut Simulator<Defender>| -> Vec<Slot> {
        (0..60).map(|_| simulator.step().slot.clone()).collect()
    };
    let defender = Defender::new(Model::builtin(), Request::new(12, 2), Seed::new(1)).unwrap();
    let mut simulator = Simulator::with_users(&scenario(), Seed::new(2), defender);
    is_shareable(&simulator);
    is_shareable(
        &None::<(Simulator, Recognizer, LinkRecognizer, Planner, Advisor, Sensor, Episodes, Notes)>,
    );
    let first = play(&mut simulator);
    simulator.reset(Seed::new(2));
    assert_eq!(std::thread::spawn(move || play(&mut simulator)).join().unwrap(), first);
}

#[test]
fn links_get_the_verdicts_of_a_recogniser_each() {
    // More links than the kernel takes in one group.
    let traces: Vec<_> = (0..40).map(slots).collect();
    for model in models() {
        let mut together = LinkRecognizer::new(&model, 12, traces.len()).unwrap();
        let mut apart = vec![Recognizer::new(&model, 12).unwrap(); traces.len()];
        for time in 0..60 {
            if time == 25 {
                together.reset_link(35);
                apart[35] = Recognizer::new(&model, 12).unwrap();
            } else if time == 50 {
                together.reset();
                apart.fill(Recognizer::new(&model, 12).unwrap());
            }
            let verdicts = together.observe(traces.iter().map(|trace| &trace[time])).unwrap();
            assert_eq!(verdicts.len(), traces.len());
            for ((found, recognizer), trace) in verdicts.zip(&mut apart).zip(&traces) {
                let expected = recognizer.observe(&trace[time]).unwrap();
                assert_eq!(found.class, expected.class);
                let mut pairs = found.probabilities.iter().zip(expected.probabilities);
                assert!(pairs.all(|(a, b)| (a - b).abs() < 1e-4));
            }
        }
        let too_few = together.observe(&traces[0][..3]).err();
        assert!(matches!(too_few, Some(Error::LinkCount { slots: 3, links: 40 })));
        assert!(LinkRecognizer::new(&model, 12, 0).is_err());
    }
}

/// Slots that contradict themselves, and the error that each must get.
fn bad_slots() -> [(Slot, ChannelError); 3] {
    let other_band = |set| ChannelError::OtherBand { set, found: 13, expected: 12 };
    let mut unobserved = Slot::quiet(12);
    unobserved.observed.set(5, false);
    unobserved.jammed.insert(5);
    [
        (unobserved, ChannelError::JammedUnobserved(5)),
        (Slot { users: ChannelSet::empty(13), ..Slot::quiet(12) }, other_band("users")),
        (Slot { observed: ChannelSet::full(13), ..Slot::quiet(12) }, other_band("observed")),
    ]
}

#[test]
fn a_slot_that_contradicts_itself_is_refused_and_changes_nothing() {
    let good = slots(1);
    for (bad, expected) in bad_slots() {
        let is_expected = |error| matches!(error, Some(Error::Channel(found)) if found == expected);
        for model in models() {
            let mut recognizer = Recognizer::new(&model, 12).unwrap();
            let untouched = recognize(&mut recognizer.clone(), &good);
            assert!(is_expected(recognizer.observe(&bad).err()));
            assert!(is_expected(recognizer.observe_all([&good[0], &bad]).err()));
            assert_eq!(recognize(&mut recognizer, &good), untouched);

            let mut links = LinkRecognizer::new(&model, 12, 2).unwrap();
            let untouched: Vec<_> = links.clone().observe(&good[..2]).unwrap().map(said).collect();
            assert!(is_expected(links.observe([&good[5], &bad]).err()));
            assert!(links.observe(&good[..2]).unwrap().map(said).eq(untouched));

            let mut defender = Defender::new(&model, Request::new(12, 2), Seed::new(1)).unwrap();
            assert!(is_expected(defender.observe(&bad).err()));
        }
        for &encoding in Encoding::ALL {
            let refusal = Encoder::new(encoding, 12).unwrap().encode(&bad).err();
            assert!(is_expected(refusal.map(Error::from)));
        }
    }
}
