use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use jamscope::data::{Encoder, Encoding, Header, Options, Reader, Trace};
use jamscope_eval::{Score, score_trace};
use jamscope_gru::{Backend, Recipe, Trainer, world};

use crate::args::{Seeded, World};
use crate::output::{check_output, progress};

/// The fresh slots on which a model from a scenario is scored.
const HELD_OUT: usize = 20_000;
const TOO_LARGE_TO_FUSE: &str =
    "this network is too large for the fused kernels, so it trains as with --device cuda";

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Labelled traces to learn from, in place of a scenario. A tenth of each is held out
    #[arg(value_name = "TRACE", conflicts_with = "simulated")]
    traces: Vec<PathBuf>,
    /// The model file to write
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
    /// `relational`, or `paper` for the paper's raw bits and recipe
    #[arg(long, default_value = "relational")]
    encoding: Encoding,
    /// Hidden units [default: 64; 32 with the paper's encoding]
    #[arg(long, value_name = "H")]
    hidden: Option<usize>,
    /// Updates to make [default: 8000; 1200 with the paper's encoding]
    #[arg(long)]
    batches: Option<usize>,
    /// `cpu`, `cuda`, or `cuda-fused` for the fused kernel
    #[arg(long, default_value = "cpu")]
    device: Backend,
    /// Rebuild the built-in model, from its own mixture of worlds
    #[arg(long, conflicts_with_all = ["traces", "simulated", "encoding"])]
    builtin: bool,
    #[command(flatten)]
    seed: Seeded,
    #[command(flatten)]
    world: World,
}

impl Args {
    pub(crate) fn run(self) -> Result<()> {
        check_output(&self.output, self.traces.iter().chain(&self.world.scenario))?;
        jamscope_gru::keep_freed_memory();
        let recipe = if self.builtin {
            Some(Recipe::builtin())
        } else {
            Recipe::for_encoding(self.encoding)
        };
        let recipe =
            recipe.with_context(|| format!("the {} encoding has no recipe", self.encoding))?;
        let recipe = Recipe {
            hidden: self.hidden.unwrap_or(recipe.hidden),
            batches: self.batches.unwrap_or(recipe.batches),
            ..recipe
        };
        let bar = progress(recipe.batches)?;
        let asked = self.device.form();
        let trainer =
            Trainer::new(recipe, self.seed.root()).on(self.device).on_progress(move |progress| {
                if progress.batch == 1 && progress.form != asked {
                    bar.suspend(|| eprintln!("note: {TOO_LARGE_TO_FUSE}"));
                }
                bar.set_position(progress.batch as u64);
            });
        // A stream that no trainer draws from.
        let fresh = self.seed.root().child(u64::MAX);

        let (model, held_out) = if self.builtin {
            (trainer.world()?, (0..1000).map(|index| world::trace(fresh.child(index))).collect())
        } else if self.traces.is_empty() {
            let scenario = self.world.scenario()?;
            (trainer.scenario(&scenario)?, vec![Trace::simulate(&scenario, fresh, HELD_OUT)])
        } else {
            let mut traces = self
                .traces
                .iter()
                .map(|path| read_labelled(path, self.encoding))
                .collect::<Result<Vec<_>>>()?;
            let held_out = traces.iter_mut().map(Trace::hold_out).collect();
            (trainer.traces(traces)?, held_out)
        };
        model.save(&self.output)?;

        let labelled =
            held_out.iter().filter(|trace: &&Trace| trace.labels.iter().any(Option::is_some));
        let scores =
            labelled.map(|trace| score_trace(&model, trace)).collect::<Result<Vec<_>, _>>()?;
        let confusion = scores.iter().collect::<Score>().confusion;
        match confusion.total() {
            0 => eprintln!("note: the traces are too short to hold any labelled slots out"),
            slots => writeln!(
                std::io::stdout(),
                "held-out accuracy: {:.2}% on {slots} slots",
                100.0 * confusion.accuracy()
            )?,
        }
        Ok(())
    }
}

fn read_labelled(path: &PathBuf, encoding: Encoding) -> Result<Trace> {
    let mut reader = Reader::open(path, &Options::default())?;
    let trace = reader.read_to_end()?;
    let name = path.display();
    ensure!(!trace.classes.is_empty(), "{name}: no slot is labelled with its policy");
    let Header { plan, has_users, .. } = reader.header();
    ensure!(*has_users || !encoding.needs_users(), "{name}: {}", jamscope::Error::NoUsers);
    Encoder::new(encoding, plan.channels())?
        .check(&trace.slots)
        .with_context(|| name.to_string())?;
    Ok(trace)
}
