//! From scenarios or traces to a model.

use std::sync::mpsc::sync_channel;

use jamscope::data::{Batch, Encoder, Encoding, Examples, Sequences, Trace, Windows};
use jamscope::sim::{Scenario, Seed, Switching, policy};
use jamscope::{Memory, Model};
use serde_json::{Value, json};

use crate::excerpts::{TRACE_SLOTS, excerpts};
use crate::{Backend, Error, Fit, Progress, ProgressControl, Recipe, world};

/// Trains a model. The same recipe, seed and data give the same model on one machine, whatever
/// the number of threads.
pub struct Trainer<'a> {
    recipe: Recipe,
    seed: Seed,
    backend: Backend,
    /// Returns whether to cancel.
    progress: Box<dyn FnMut(Progress) -> bool + 'a>,
}

/// How an encoding's examples are cut into batches.
#[derive(PartialEq)]
enum Batching {
    /// Windows from a fixed set of traces on one band, each from a zero state.
    Windows,
    /// Endless traces on any band, each followed with a carried state.
    Sequences,
}

impl<'a> Trainer<'a> {
    /// Trains on the CPU, in silence.
    pub fn new(recipe: Recipe, seed: Seed) -> Self {
        Self { recipe, seed, backend: Backend::Cpu, progress: Box::new(|_| false) }
    }

    /// Trains on another back end.
    #[must_use]
    pub fn on(self, backend: Backend) -> Self {
        Self { backend, ..self }
    }

    /// Reports after each update. If the callback returns `ControlFlow::Break`, training stops
    /// with [`Error::Cancelled`].
    ///
    /// ```
    /// use std::ops::ControlFlow;
    ///
    /// use jamscope::sim::{Params, Scenario, Seed};
    /// use jamscope_gru::{Error, Recipe, Trainer};
    ///
    /// let trainer = Trainer::new(Recipe::paper(), Seed::new(7)).on_progress(|progress| {
    ///     if progress.batch < 3 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    /// });
    /// let result = trainer.scenario(&Scenario::new(Params::default())?);
    /// assert!(matches!(result, Err(Error::Cancelled { batch: 3 })));
    /// # Ok::<(), jamscope::Error>(())
    /// ```
    #[must_use]
    pub fn on_progress<R: ProgressControl>(
        self,
        mut progress: impl FnMut(Progress) -> R + 'a,
    ) -> Self {
        Self { progress: Box::new(move |now| progress(now).cancels()), ..self }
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
        let params = scenario.params();
        let seed = self.seed.child(0);
        let source = &json!({ "scenario": params });
        if self.batching("a scenario")? == Batching::Windows {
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
    /// training diverges or is cancelled.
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
        let input = "the built-in model's worlds, whose bands differ";
        if self.batching(input)? != Batching::Sequences {
            return Err(Error::Unsuitable { encoding: self.recipe.encoding, input });
        }
        let seed = self.seed.child(0);
        let classes = policy::NAMES.map(String::from);
        let traces = (0..).map(|index| world::trace(seed.child(index)));
        self.follow(traces, classes.into(), &json!({ "world": world::fingerprint() }))
    }

    /// An encoding that is not listed here is refused, and never trained as if it were another.
    fn batching(&self, input: &'static str) -> Result<Batching, Error> {
        match self.recipe.encoding {
            Encoding::Paper => Ok(Batching::Windows),
            Encoding::Relational => Ok(Batching::Sequences),
            encoding => Err(Error::Unsuitable { encoding, input }),
        }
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
        if self.batching("traces")? == Batching::Sequences {
            for trace in &traces {
                Encoder::new(encoding, trace.slots[0].channels())?.check(&trace.slots)?;
            }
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
        let encoding = self.recipe.encoding;
        // Simulated slots are consistent, and a user's have been checked.
        let examples = traces.filter_map(|trace| Examples::new(&trace, encoding).ok());
        let mut batches = Sequences::new(examples, self.recipe.steps, self.recipe.batch_size);
        let features = encoding.features(0);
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
            let progress = fit.step(&batch)?;
            if (self.progress)(progress) {
                return Err(Error::Cancelled { batch: progress.batch });
            }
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
