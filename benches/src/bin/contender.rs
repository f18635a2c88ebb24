//! jamscope's side of `benches/peers/compare.py`. It times one piece of work, prints the figure,
//! and leaves its model, inputs and outputs in a folder for the peers.

use std::hint::black_box;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use candle_core::Module;
use clap::{Parser, ValueEnum};
use fearless_simd::{Level, dispatch, prelude::*};
use jamscope::Memory;
use jamscope::data::Encoding;
use jamscope::kernel::{Inputs, Links, Precision, Stream, Window};
use jamscope_benches::{bits, inputs_on, model, training};
use jamscope_gru::{Backend, Gru};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Work {
    Stream,
    Links,
    Window,
    Train,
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

fn main() -> anyhow::Result<()> {
    let Args { work, hidden, size, slots, folder, precision, device } = Args::parse();
    let model = model(Encoding::Paper, hidden, Memory::Window(size.min(4096)));
    let model = model.with_precision(precision);
    let (network, words, mut p) = (model.network(), bits(slots), vec![0.0; 5 * slots]);
    let inputs = Inputs::Bits(&words);
    // The first run, from zero states, is the one that the peers must agree with.
    let mut per_verdict = |run: &mut dyn FnMut(&mut [f32])| {
        run(&mut p);
        let mut unused = p.clone();
        least_time(|| run(&mut unused)) / slots as f64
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
            let (mut fit, batch) = training(hidden, size, device);
            fit.step(&batch)?;
            least_time(|| drop(black_box(fit.step(&batch))))
        }
        Work::Batch => {
            let (gru, gpu) = (Gru::from_weights(model.weights(), device)?, device.device()?);
            let x = inputs_on(&gpu, &training(hidden, size, device).1);
            gru.forward(&x)?;
            least_time(|| drop(black_box((gru.forward(&x), gpu.synchronize()))))
        }
        Work::Peak => peak(),
    };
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

/// The fastest call in a quarter of a second, in nanoseconds. The peers are timed the same way.
fn least_time(mut work: impl FnMut()) -> f64 {
    let (start, mut least) = (Instant::now(), Duration::MAX);
    while start.elapsed() < Duration::from_millis(250) {
        let call = Instant::now();
        work();
        least = least.min(call.elapsed());
    }
    least.as_nanos() as f64
}

/// Multiply-adds on registers alone, with enough independent sums to fill the pipelines.
fn peak() -> f64 {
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
    let nanoseconds = least_time(|| operations = dispatch!(Level::new(), simd => spin(simd)));
    operations as f64 / nanoseconds
}
