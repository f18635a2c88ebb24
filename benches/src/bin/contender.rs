//! jamscope's side of `compare.py` and `gpu.py` in `benches/peers`. It times one piece of work,
//! prints the figure, and leaves its model, inputs and outputs in a folder for the peers.
//!
//! Work on a GPU is first checked against the CPU, at the size that is timed.

use std::hint::black_box;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use candle_core::{Module, Tensor};
use clap::{Parser, ValueEnum};
use fearless_simd::{Level, dispatch, prelude::*};
use jamscope::data::{Batch, Encoding, Examples, Sequences};
use jamscope::kernel::{Inputs, Links, Precision, Stream, Weights, Window};
use jamscope::sim::Seed;
use jamscope::{Memory, Model};
use jamscope_benches::{bits, inputs_on, model, training};
use jamscope_gru::{Backend, Fit, Gru, Recipe, world};

/// How far a GPU's logits and losses may be from the CPU's, as `docs/cuda.md` states.
const TOLERANCE: f32 = 1e-4;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Work {
    Stream,
    Links,
    Window,
    Train,
    /// A step of the built-in recipe, with its inputs and its carried state.
    TrainBuiltin,
    /// A batch of windows through the candle module.
    Batch,
    /// The processor's peak, in GFLOP/s.
    Peak,
}

#[derive(Parser)]
struct Args {
    work: Work,
    hidden: usize,
    /// The number of links, the window's length, or the batch size.
    size: usize,
    slots: usize,
    folder: PathBuf,
    #[arg(long, default_value = "float")]
    precision: Precision,
    #[arg(long, default_value = "cpu")]
    device: Backend,
}

fn main() -> Result<()> {
    let Args { work, hidden, size, slots, folder, precision, device } = Args::parse();
    let model = model(Encoding::Paper, hidden, Memory::Window(size.min(4096)));
    let model = model.with_precision(precision);
    let network = model.network();
    let words = bits(slots);
    let mut p = vec![0.0; 5 * slots];
    let inputs = Inputs::Bits(&words);
    // The first run, from zero states, is the one that the peers must agree with.
    let mut per_verdict = |run: &mut dyn FnMut(&mut [f32])| {
        run(&mut p);
        let mut unused = p.clone();
        let time = least_time(|| {
            run(&mut unused);
            Ok(())
        });
        time.map(|time| time / slots as f64)
    };
    let figure = match work {
        Work::Stream => {
            let mut stream = Stream::new(network);
            per_verdict(&mut |p| stream.run(inputs, p))
        }
        Work::Links => {
            let mut links = Links::new(network, size);
            per_verdict(&mut |p| links.run(inputs, p))
        }
        Work::Window => {
            let mut window = Window::new(network, size)?;
            per_verdict(&mut |p| window.run(inputs, p))
        }
        Work::Train => {
            let recipe = Recipe { hidden, batch_size: size, ..Recipe::paper() };
            train(recipe, &windows(size), model.classes().len(), device)
        }
        Work::TrainBuiltin => {
            let recipe = Recipe { hidden, batch_size: size, ..Recipe::builtin() };
            train(recipe, &continuing(&recipe)?, Model::builtin().classes().len(), device)
        }
        Work::Batch => infer(model.weights(), &windows(size), device),
        Work::Peak => peak(),
    }?;
    model.save(folder.join("model.safetensors"))?;
    std::fs::write(folder.join("model.onnx"), model.to_onnx())?;
    std::fs::write(
        folder.join("x.u64"),
        words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>(),
    )?;
    std::fs::write(
        folder.join("p.f32"),
        p.iter().flat_map(|p| p.to_le_bytes()).collect::<Vec<_>>(),
    )?;
    println!("{figure}");
    Ok(())
}

/// A batch of the paper's windows.
fn windows(size: usize) -> Batch {
    training(1, size, Backend::Cpu).1
}

/// A recipe's second batch from the built-in world, whose sequences carry on from the first.
fn continuing(recipe: &Recipe) -> Result<Batch> {
    let traces = (0..).map(|seed| world::trace(Seed::new(seed)));
    let examples = traces.map_while(|trace| Examples::new(&trace, recipe.encoding).ok());
    Sequences::new(examples, recipe.steps, recipe.batch_size).nth(1).context("the traces ran out")
}

/// The time to get every slot's logits, from inputs that are already on the device.
fn infer(weights: &Weights, batch: &Batch, backend: Backend) -> Result<f64> {
    let prepare = |backend: Backend| -> Result<(Gru, Tensor)> {
        Ok((Gru::from_weights(weights, backend)?, inputs_on(&backend.device()?, batch)))
    };
    let (gru, x) = prepare(backend)?;
    ensure!(gru.form() == backend.form(), "the network is too large for {backend}");
    check_against_cpu("logit", backend, |backend| {
        let (gru, x) = prepare(backend)?;
        Ok(gru.forward(&x)?.flatten_all()?.to_vec1()?)
    })?;
    least_time(|| {
        black_box(gru.forward(&x)?);
        Ok(x.device().synchronize()?)
    })
}

/// The time of one update, from a batch in the CPU's memory to its loss back there.
fn train(recipe: Recipe, batch: &Batch, classes: usize, backend: Backend) -> Result<f64> {
    let start = |batches, backend| {
        let inputs = batch.inputs.dim().2;
        Fit::new(Recipe { batches, ..recipe }, inputs, classes, Seed::new(4), backend)
    };
    // A short schedule starts at a high rate, so each loss shows the update before it.
    check_against_cpu("loss", backend, |backend| {
        let mut fit = start(4, backend)?;
        (0..4).map(|_| Ok(fit.step(batch)?.loss)).collect()
    })?;
    let mut fit = start(1_000_000, backend)?;
    ensure!(fit.step(batch)?.form == backend.form(), "the network is too large for {backend}");
    least_time(|| {
        black_box(fit.step(batch)?);
        Ok(())
    })
}

/// Fails unless a back end computes the CPU's values, and reports the worst error on stderr.
fn check_against_cpu(
    what: &str,
    backend: Backend,
    compute: impl Fn(Backend) -> Result<Vec<f32>>,
) -> Result<()> {
    if backend == Backend::Cpu {
        return Ok(());
    }
    let found = compute(backend)?;
    let expected = compute(Backend::Cpu)?;
    ensure!(found.len() == expected.len(), "{backend} gave {} values", found.len());
    // In this order NaN is the largest, so it fails the check.
    let errors = found.iter().zip(expected).map(|(found, expected)| (found - expected).abs());
    let worst = errors.max_by(f32::total_cmp).context("there is nothing to compare")?;
    ensure!(worst < TOLERANCE, "a {what} on {backend} is {worst} from the CPU's");
    eprintln!("{backend}: each {what} of {} is within {worst:.1e} of the CPU's", found.len());
    Ok(())
}

/// The fastest call in a quarter of a second, in nanoseconds. The peers are timed the same way.
fn least_time(mut work: impl FnMut() -> Result<()>) -> Result<f64> {
    let start = Instant::now();
    let mut least = Duration::MAX;
    while start.elapsed() < Duration::from_millis(250) {
        let call = Instant::now();
        work()?;
        least = least.min(call.elapsed());
    }
    Ok(least.as_nanos() as f64)
}

/// Multiply-adds on registers alone, with enough independent sums to fill the pipelines.
fn peak() -> Result<f64> {
    const TURNS: usize = 1_000_000;
    const SUMS: usize = 12;

    #[expect(clippy::inline_always, reason = "it must take on its caller's instruction set")]
    #[inline(always)]
    fn spin<S: Simd>(simd: S) -> usize {
        let half = S::f32s::splat(simd, black_box(0.5));
        let mut sums = black_box([half; SUMS]);
        for _ in 0..TURNS {
            sums.iter_mut().for_each(|sum| *sum = sum.mul_add(half, half));
        }
        black_box(sums);
        2 * SUMS * S::f32s::LEN * TURNS
    }
    let mut operations = 0;
    let nanoseconds = least_time(|| {
        operations = dispatch!(Level::new(), simd => spin(simd));
        Ok(())
    })?;
    Ok(operations as f64 / nanoseconds)
}
