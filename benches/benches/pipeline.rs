//! The steps around the kernel, each beside the kernel's own step. Throughput is in slots or bytes.

use std::fmt::Write;
use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use jamscope::data::encoding::Relational;
use jamscope::data::{Encoding, Options, Reader};
use jamscope::defence::{Defender, Request};
use jamscope::io::{Format, Writer};
use jamscope::kernel::{Inputs, Stream, Window};
use jamscope::sim::{Params, Scenario, Seed, Simulator};
use jamscope::{ChannelPlan, LinkRecognizer, Memory, Model, Recognizer};
use jamscope_benches::{WINDOW, bits, model, trace};

const SLOTS: usize = 2000;
const LINKS: usize = 100;

fn slot_by_slot(c: &mut Criterion) {
    let mut group = c.benchmark_group("slot");
    group.throughput(Throughput::Elements(SLOTS as u64)).sample_size(20);
    let words = bits(SLOTS);
    let slots = trace(12, SLOTS).slots;
    let mut p = vec![0.0; 5 * SLOTS];
    for hidden in [32, 64] {
        let paper = model(Encoding::Paper, hidden, Memory::Window(WINDOW));
        let mut window = Window::new(paper.network(), WINDOW).unwrap();
        let mut recognizer = Recognizer::new(&paper, 12).unwrap();
        group.bench_function(format!("paper kernel/{hidden}"), |b| {
            b.iter(|| window.run(Inputs::Bits(&words), &mut p))
        });
        group.bench_function(format!("paper recogniser/{hidden}"), |b| {
            b.iter(|| slots.iter().for_each(|slot| _ = black_box(recognizer.observe(slot))))
        });
    }
    let mut stream = Stream::new(model(Encoding::Relational, 64, Memory::Carried).network());
    let features = Encoding::Relational.encode(&slots).unwrap();
    let rows = || features.as_slice().unwrap().chunks(Relational::FEATURES);
    group.bench_function("relational kernel/64", |b| {
        b.iter(|| rows().for_each(|x| stream.run(Inputs::Dense(x), &mut p[..5])))
    });

    for channels in [12, 79, 256, 1024] {
        let scenario = Scenario::new(Params { channels, ..Params::default() }).unwrap();
        let slots = trace(channels, SLOTS).slots;
        let mut simulator = Simulator::new(&scenario, Seed::new(1));
        let mut encoder = Relational::new(channels);
        let mut recognizer = Recognizer::new(Model::builtin(), channels).unwrap();
        let defender =
            Defender::new(Model::builtin(), Request::new(channels, 2), Seed::new(1)).unwrap();
        let mut defended = Simulator::with_users(&scenario, Seed::new(1), defender);
        group.bench_function(format!("simulate/{channels}"), |b| {
            b.iter(|| (0..SLOTS).for_each(|_| _ = black_box(simulator.step())))
        });
        group.bench_function(format!("encode/{channels}"), |b| {
            b.iter(|| slots.iter().for_each(|slot| _ = black_box(encoder.encode(slot))))
        });
        group.bench_function(format!("built-in recogniser/{channels}"), |b| {
            b.iter(|| slots.iter().for_each(|slot| _ = black_box(recognizer.observe(slot))))
        });
        let mut links = LinkRecognizer::new(Model::builtin(), channels, LINKS).unwrap();
        group.bench_function(format!("built-in recogniser of {LINKS} links/{channels}"), |b| {
            b.iter(|| {
                slots.chunks(LINKS).for_each(|slots| {
                    links.observe(slots).unwrap().for_each(|verdict| _ = black_box(verdict))
                })
            })
        });
        group.bench_function(format!("simulate and defend/{channels}"), |b| {
            b.iter(|| (0..SLOTS).for_each(|_| _ = black_box(defended.step())))
        });
    }
}

/// Sweeps of 100 lines of 128 bins, as `rtl_power` writes them.
fn sweep_log(sweeps: usize) -> Vec<u8> {
    let mut log = String::new();
    for line in 0..100 * sweeps {
        let low = 100_000_000 + line % 100 * 2_000_000;
        write!(log, "2026-01-01, 12:00:00, {low}, {}, 15625.00, 16", low + 2_000_000).unwrap();
        (0..=128).for_each(|bin| {
            write!(log, ", {:.2}", -30.0 + ((line * 131 + bin) as f32).sin()).unwrap()
        });
        log.push('\n');
    }
    log.into_bytes()
}

fn reading(c: &mut Criterion) {
    let trace = trace(12, 50_000);
    let written = |format| {
        let mut writer =
            Writer::new(Vec::new(), format, &ChannelPlan::numbered(12).unwrap(), &trace.classes)
                .unwrap();
        trace
            .slots
            .iter()
            .zip(&trace.labels)
            .for_each(|(slot, label)| writer.write(slot, label.map(usize::from)).unwrap());
        writer.finish().unwrap()
    };
    let mut group = c.benchmark_group("read");
    for (name, bytes) in [
        ("trace", written(Format::Trace { has_users: true })),
        ("npy", written(Format::Npy { slots: 50_000 })),
        ("sweep log", sweep_log(200)),
    ] {
        group.throughput(Throughput::Bytes(bytes.len() as u64)).sample_size(10).bench_function(
            name,
            |b| {
                b.iter(|| {
                    let mut reader = Reader::new(&bytes[..], &Options::default()).unwrap();
                    while black_box(reader.next_row().unwrap()).is_some() {}
                });
            },
        );
    }
}

criterion_group!(benches, slot_by_slot, reading);
criterion_main!(benches);
