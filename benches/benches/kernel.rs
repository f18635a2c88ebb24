//! The inference kernel in its three uses. Throughput is in verdicts.

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use jamscope::Memory;
use jamscope::data::Encoding;
use jamscope::kernel::{Inputs, Links, Network, Stream, Window};
use jamscope_benches::{WINDOW, bits, model};

const SLOTS: usize = 3000;

fn network(hidden: usize) -> Network {
    model(Encoding::Paper, hidden, Memory::Carried).network().clone()
}

fn uses(c: &mut Criterion) {
    let words = bits(SLOTS);
    let mut p = vec![0.0; 5 * SLOTS];
    let mut group = c.benchmark_group("kernel");
    group.throughput(Throughput::Elements(SLOTS as u64)).sample_size(20);
    for hidden in [20, 32, 48, 64, 100, 128] {
        let mut stream = Stream::new(&network(hidden));
        group.bench_function(format!("stream/{hidden}"), |b| {
            b.iter(|| stream.run(Inputs::Bits(&words), &mut p))
        });
        for count in [3, 1000] {
            let mut links = Links::new(&network(hidden), count);
            group.bench_function(format!("{count} links/{hidden}"), |b| {
                b.iter(|| links.run(Inputs::Bits(&words), &mut p))
            });
        }
        for len in [7, WINDOW, 50] {
            let mut window = Window::new(&network(hidden), len).unwrap();
            group.bench_function(format!("window of {len}/{hidden}"), |b| {
                b.iter(|| window.run(Inputs::Bits(&words), &mut p))
            });
        }
    }
    for (name, word) in [("idle", 0), ("constant", words[0])] {
        let mut stream = Stream::new(&network(64));
        let words = vec![word; SLOTS];
        group.bench_function(format!("stream of {name} input/64"), |b| {
            b.iter(|| stream.run(Inputs::Bits(&words), &mut p))
        });
    }
}

fn threads(c: &mut Criterion) {
    const SLOTS: usize = 100_000;
    let words = bits(SLOTS);
    let mut p = vec![0.0; 5 * SLOTS];
    let mut links = Links::new(&network(64), 1000);
    let mut window = Window::new(&network(64), WINDOW).unwrap();
    let mut group = c.benchmark_group("threads");
    group.throughput(Throughput::Elements(SLOTS as u64)).sample_size(10);
    for threads in [1, 2] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        group.bench_function(format!("links/{threads}"), |b| {
            b.iter(|| pool.install(|| links.par_run(Inputs::Bits(&words), &mut p)))
        });
        group.bench_function(format!("window/{threads}"), |b| {
            b.iter(|| pool.install(|| window.par_run(Inputs::Bits(&words), &mut p)))
        });
    }
}

criterion_group!(benches, uses, threads);
criterion_main!(benches);
