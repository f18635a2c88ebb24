//! From scenarios or traces to a model.

use std::sync::mpsc::sync_channel;

use jamscope::data::{Batch, Encoding, Examples, Sequences, Trace, Windows};
use jamscope::sim::policy::DelayedReactive;
use jamscope::sim::{Scenario, Seed, Switching, policy};
use jamscope::{Memory, Model};
use rand::RngExt;
use serde_json::{Value, json};

use crate::{Backend, Error, Fit, Progress, Recipe, world};

/// The slots that a relational model follows before its state starts afresh.
const TRACE_SLOTS: usize = 512;

/// Trains a model. The same recipe, seed and data give the same model on one machine, whatever
/// the number of threads.
pub struct Trainer<'a> {
    recipe: Recipe,
    seed: Seed,
    backend: Backend,
    progress: Box<dyn FnMut(Progress) + 'a>,
}

impl<'a> Trainer<'a> {
    /// Trains on the CPU, in silence.
    pub fn new(recipe: Recipe, seed: Seed) -> Self {
        Self { recipe, seed, backend: Backend::Cpu, progress: Box::new(drop) }
    }

    /// Trains on another back end.
    #[must_use]
    pub fn on(self, backend: Backend) -> Self {
        Self { backend, ..self }
    }

    /// Reports after each update.
    #[must_use]
    pub fn on_progress(self, progress: impl FnMut(Progress) + 'a) -> Self {
        Self { progress: Box::new(progress), ..self }
    }

    /// Learns a scenario's classes.
    ///
    /// The paper's encoding gets one trace of T slots. The relational one gets fresh slots
    /// throughout, with fixed switching times jittered so that it cannot merely learn the clock.
    ///
    /// # Errors
    /// As [`Self::traces`].
    pub fn scenario(self, scenario: &Scenario) -> Result<Model, Error> {
        self.recipe.check()?;
        let (params, seed) = (scenario.params(), self.seed.child(0));
        let source = &json!({ "scenario": params });
        if self.recipe.encoding == Encoding::Paper {
            let trace = Trace::simulate(scenario, seed, self.recipe.slots);
            return self.on_traces(vec![trace], source);
        }
        let switching = if params.switching == Switching::Fixed {
            Switching::Jittered
        } else {
            params.switching
        };
        let varied = scenario.clone().with_switching(switching);
        let traces = (0..).map(|index| Trace::simulate(&varied, seed.child(index), TRACE_SLOTS));
        self.follow(traces, scenario.classes().to_vec(), source)
    }

    /// Learns the classes with which traces are labelled. Slots without a label are read but not scored.
    ///
    /// # Errors
    /// If no slot has a label, the encoding cannot hold the traces, the recipe is out of range, or
    /// training diverges.
    pub fn traces(self, traces: Vec<Trace>) -> Result<Model, Error> {
        let slots: usize = traces.iter().map(|trace| trace.slots.len()).sum();
        let source = &json!({ "traces": traces.len(), "slots": slots });
        self.on_traces(traces, source)
    }

    /// Learns the six built-in classes over the whole of [`world`], as the built-in model did.
    ///
    /// # Errors
    /// If the recipe is out of range or not relational, or training diverges.
    pub fn world(self) -> Result<Model, Error> {
        let (seed, classes) = (self.seed.child(0), policy::NAMES.map(String::from));
        let traces = (0..).map(|index| world::trace(seed.child(index)));
        self.follow(traces, classes.into(), &json!({ "world": world::fingerprint() }))
    }

    fn on_traces(self, mut traces: Vec<Trace>, source: &Value) -> Result<Model, Error> {
        self.recipe.check()?;
        traces.retain(|trace| trace.labels.iter().any(Option::is_some));
        let known =
            |name: &&str| traces.iter().flat_map(|trace| &trace.classes).any(|class| class == name);
        let mut classes: Vec<String> =
            policy::NAMES.into_iter().filter(known).map(String::from).collect();
        traces.iter_mut().try_for_each(|trace| trace.relabel(&mut classes))?;
        let mut bands = traces.iter().map(|trace| trace.slots[0].channels());
        let channels = bands.next().ok_or(Error::Unlabelled)?;

        let Recipe { encoding, steps, batch_size, rotate, window, .. } = self.recipe;
        if encoding == Encoding::Relational {
            let excerpts = excerpts(&traces, self.seed.child(1));
            return self.follow(excerpts, classes, source);
        }
        if let Some(other) = bands.find(|&other| other != channels) {
            return Err(Error::MixedBands(channels, other));
        }
        let examples: Vec<_> =
            traces.iter().map(|trace| Examples::new(trace, encoding)).collect::<Result<_, _>>()?;
        let windows =
            Windows::new(&examples, steps, batch_size, self.seed.child(1))?.rotated(rotate);
        self.fit(windows, encoding.features(channels), Memory::Window(window), classes, source)
    }

    /// Trains a relational model on endless traces, which a second thread encodes if there is one.
    fn follow(
        self,
        traces: impl Iterator<Item = Trace> + Send,
        classes: Vec<String>,
        source: &Value,
    ) -> Result<Model, Error> {
        self.recipe.check()?;
        // The relational encoding takes any trace that has a slot.
        let examples = traces.filter_map(|trace| Examples::new(&trace, Encoding::Relational).ok());
        let mut batches = Sequences::new(examples, self.recipe.steps, self.recipe.batch_size);
        let features = Encoding::Relational.features(0);
        if rayon::current_num_threads() == 1 || rayon::current_thread_index().is_some() {
            return self.fit(batches, features, Memory::Carried, classes, source);
        }
        std::thread::scope(|scope| {
            let (sender, receiver) = sync_channel(16);
            scope.spawn(move || batches.try_for_each(|batch| sender.send(batch).ok()));
            self.fit(receiver.into_iter(), features, Memory::Carried, classes, source)
        })
    }

    fn fit(
        mut self,
        batches: impl Iterator<Item = Batch>,
        features: usize,
        memory: Memory,
        classes: Vec<String>,
        source: &Value,
    ) -> Result<Model, Error> {
        let mut fit =
            Fit::new(self.recipe, features, classes.len(), self.seed.child(2), self.backend)?;
        for batch in batches.take(self.recipe.batches) {
            (self.progress)(fit.step(&batch)?);
        }
        // Rounding costs no accuracy, and lets either precision run the very same weights.
        let model = Model::new(fit.weights()?.rounded(), self.recipe.encoding, memory, classes)?;
        Ok(model
            .with_training(json!({ "recipe": self.recipe, "seed": self.seed, "source": source })))
    }
}

impl std::fmt::Debug for Trainer<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Trainer")
            .field("recipe", &self.recipe)
            .field("seed", &self.seed)
            .finish_non_exhaustive()
    }
}

/// Endless excerpts from random places in the traces. Each spell of a policy loses up to half its
/// slots from its end, which varies the time between switches.
fn excerpts(traces: &[Trace], seed: Seed) -> impl Iterator<Item = Trace> + Send {
    let (mut rng, total) =
        (seed.rng(), traces.iter().map(|trace| trace.slots.len()).sum::<usize>());
    std::iter::repeat_with(move || {
        let (mut traces, mut at) = (traces, rng.random_range(0..total));
        while at >= traces[0].slots.len() {
            (at, traces) = (at - traces[0].slots.len(), &traces[1..]);
        }
        let (trace, mut excerpt) = (&traces[0], Trace::default());
        let mut spells = trace.labels[at..].chunk_by(|a, b| a == b);
        let mut cut = false;
        while let Some(spell) = spells.next().filter(|_| excerpt.slots.len() < TRACE_SLOTS) {
            let start = excerpt.slots.len();
            let kept =
                rng.random_range(spell.len().div_ceil(2)..=spell.len()).min(TRACE_SLOTS - start);
            excerpt.slots.extend_from_slice(&trace.slots[at..at + kept]);
            excerpt.labels.extend_from_slice(&spell[..kept]);
            // A reaction to a slot that was cut out would teach the wrong thing.
            excerpt.labels[start].take_if(|&mut class| {
                cut && trace.classes[usize::from(class)] == DelayedReactive::NAME
            });
            (at, cut) = (at + spell.len(), kept < spell.len());
        }
        excerpt
    })
}
