//! Both candle forms, `candle_nn::GRU` as the Rust baseline, and a training step.
//!
//! Set `RAYON_NUM_THREADS=1`, or candle counts the cores again at every product.

use candle_core::{DType, Module};
use candle_nn::{GRUConfig, RNN, VarBuilder};
use criterion::{Criterion, criterion_group, criterion_main};
use jamscope::Memory;
use jamscope::data::Encoding;
use jamscope_benches::{inputs_on, model, training};
use jamscope_gru::{Backend, Form, Gru};

fn forms(c: &mut Criterion) {
    for backend in Backend::ALL {
        let Ok(device) = backend.device() else { continue };
        let mut group = c.benchmark_group(backend.to_string());
        group.sample_size(20);
        for (hidden, size) in
            [32, 64, 128].into_iter().flat_map(|hidden| [(hidden, 32), (hidden, 256)])
        {
            let (mut fit, batch) = training(hidden, size, backend);
            group.bench_function(format!("train/{hidden}/batch {size}"), |b| {
                b.iter(|| fit.step(&batch).unwrap())
            });

            let x = inputs_on(&device, &batch);
            let gru = Gru::from_weights(
                model(Encoding::Paper, hidden, Memory::Carried).weights(),
                backend,
            )
            .unwrap();
            group.bench_function(format!("forward/{hidden}/batch {size}"), |b| {
                b.iter(|| (gru.forward(&x).unwrap(), device.synchronize()))
            });

            if backend.form() == Form::Composed {
                // It resets after the product, which costs the same; it has no head.
                let zeros = VarBuilder::zeros(DType::F32, &device);
                let baseline = candle_nn::gru(24, hidden, GRUConfig::default(), zeros).unwrap();
                let x = x.transpose(0, 1).unwrap();
                group.bench_function(format!("candle_nn forward/{hidden}/batch {size}"), |b| {
                    b.iter(|| (baseline.seq(&x).unwrap(), device.synchronize()))
                });
            }
        }
    }
}

criterion_group!(benches, forms);
criterion_main!(benches);
