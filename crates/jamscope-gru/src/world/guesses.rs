//! Where the evader expects each policy to jam next. Its constants are rough guesses: the evader
//! only has to dodge most of the time.

use jamscope::sim::Activity;
use jamscope::{ChannelSet, Slot, class};

/// It keeps a value that is left to decay from becoming denormal, which is slow.
const FLOOR: f32 = 1e-9;

pub(super) struct Guesses {
    held: Vec<f32>,
    delay: DelayGuess,
    sweep: SweepGuess,
}

impl Guesses {
    pub(super) fn new(channels: usize) -> Self {
        let zeros = || vec![0.0; channels];
        Self {
            held: zeros(),
            delay: DelayGuess {
                users: Activity::new(channels),
                hits: [0.5, 0.0, 0.0, 0.0],
                next: zeros(),
            },
            sweep: SweepGuess {
                last: ChannelSet::empty(channels),
                last_belief: 0.0,
                followed: zeros(),
                moves: Default::default(),
                has_moved: false,
                dwelling: 0.0,
                next: zeros(),
            },
        }
    }

    /// Takes a slot, with the beliefs that it was a sweep's and a delayed reaction's.
    pub(super) fn observe(&mut self, slot: &Slot, sweeping: f32, delayed: f32) {
        for channel in slot.observed.iter() {
            let held = &mut self.held[channel];
            *held = (0.4 * *held + 0.6 * f32::from(slot.jammed.contains(channel))).max(FLOOR);
        }
        self.delay.observe(slot, delayed);
        self.sweep.observe(slot, sweeping);
    }

    /// Each channel's risk under a policy; empty if the policy cannot be dodged.
    pub(super) fn under(&self, policy: &str) -> &[f32] {
        match policy {
            class::COMBAT => &self.held,
            class::DELAYED_REACTIVE => &self.delay.next,
            class::SWEEPING => &self.sweep.next,
            _ => &[],
        }
    }
}

struct DelayGuess {
    users: Activity,
    /// For each delay from 1, the recent share of the users' channels that were then jammed.
    hits: [f32; 4],
    next: Vec<f32>,
}

impl DelayGuess {
    fn observe(&mut self, slot: &Slot, belief: f32) {
        self.users.push(&slot.users);
        for (mean, delay) in self.hits.iter_mut().zip(1..).filter(|_| belief > 0.5) {
            let used = self.users.ago(delay);
            let share =
                used.overlap(&slot.jammed) as f32 / used.overlap(&slot.observed).max(1) as f32;
            *mean = (0.8 * *mean + 0.2 * share).max(FLOOR);
        }
        let better =
            |best: usize, i: usize| if self.hits[i] > self.hits[best] + 0.2 { i } else { best };
        self.next.fill(0.0);
        self.users.ago((1..4).fold(0, better)).iter().for_each(|channel| self.next[channel] = 1.0);
    }
}

struct SweepGuess {
    last: ChannelSet,
    last_belief: f32,
    /// For each shift up, how often a jammed channel was followed by the one that far above it.
    followed: Vec<f32>,
    /// The likeliest moves. Until one has been seen, the block is expected to move by its own width.
    moves: [Move; 3],
    has_moved: bool,
    /// How often the block has stayed where it was.
    dwelling: f32,
    next: Vec<f32>,
}

#[derive(Clone, Copy, Default)]
struct Move {
    shift: usize,
    share: f32,
}

impl SweepGuess {
    fn observe(&mut self, slot: &Slot, belief: f32) {
        let channels = slot.channels();
        let comparable = !slot.jammed.is_empty() && !self.last.is_empty();
        if belief > 0.5 && self.last_belief > 0.25 && comparable {
            self.learn(&slot.jammed);
        } else if !self.has_moved {
            self.moves[0] = Move { shift: slot.jammed.len() % channels, share: 1.0 };
        }
        let moves =
            self.moves.map(|step| Move { share: step.share * (1.0 - self.dwelling), ..step });

        // What was expected fills in for cells that were missed or not observed.
        let trust = 0.35 * self.last_belief;
        let locate = |(channel, &expected): (usize, &f32)| {
            let blended = |jammed| (1.0 - trust) * f32::from(jammed) + trust * expected;
            slot.sensed(channel).map_or(expected, blended).max(FLOOR)
        };
        let block: Vec<_> = self.next.iter().enumerate().map(locate).collect();
        self.next.fill(0.0);
        for Move { shift, share } in
            moves.into_iter().chain([Move { shift: 0, share: self.dwelling }])
        {
            let moved = block[channels - shift..].iter().chain(&block);
            self.next.iter_mut().zip(moved).for_each(|(next, block)| *next += share * block);
        }
        self.last.clone_from(&slot.jammed);
        self.last_belief = belief;
    }

    fn learn(&mut self, jammed: &ChannelSet) {
        let channels = jammed.band();
        let stayed = jammed.overlap(&self.last) == jammed.len().min(self.last.len());
        self.dwelling = (0.9 * self.dwelling + 0.1 * f32::from(stayed)).max(FLOOR);
        if stayed {
            return;
        }
        self.followed.iter_mut().for_each(|count| *count = (0.85 * *count).max(FLOOR));
        for from in self.last.iter() {
            jammed.iter().for_each(|to| self.followed[(to + channels - from) % channels] += 1.0);
        }
        let chance = self.followed.iter().sum::<f32>() / channels as f32;
        let mut moves = [Move::default(); 3];
        for (shift, count) in self.followed.iter().enumerate() {
            // A wide block also overlaps itself at nearby shifts; the fourth power leaves the true one.
            let mut candidate = Move { shift, share: (count - chance).max(1e-3).powi(4) };
            for kept in &mut moves {
                if candidate.share > kept.share {
                    std::mem::swap(kept, &mut candidate);
                }
            }
        }
        let total: f32 = moves.iter().map(|step| step.share).sum();
        self.moves = moves.map(|step| Move { share: step.share / total, ..step });
        self.has_moved = true;
    }
}
