//! The kernel against equation (2) written plainly in `f64`.

use jamscope_kernel::{
    Error, Inputs, Level, Links, Network, Part, Precision, Shape, Stream, Tape, Weights, Window,
};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

/// Inputs, hidden units and classes, on both sides of every padding and tile boundary.
const SHAPES: [(usize, usize, usize); 7] =
    [(1, 1, 1), (3, 7, 2), (24, 32, 5), (24, 20, 8), (65, 48, 9), (130, 100, 17), (24, 128, 6)];

/// Every instruction set that this processor has.
fn levels() -> Vec<Level> {
    let best = Level::new();
    let mut levels = vec![Level::fallback(), best];
    #[cfg(target_arch = "x86_64")]
    {
        levels.extend(best.as_sse2().map(Level::Sse2));
        levels.extend(best.as_sse4_2().map(Level::Sse4_2));
        levels.extend(best.as_avx2().map(Level::Avx2));
    }
    levels.dedup_by_key(|level| std::mem::discriminant(level));
    levels
}

/// Random weights and inputs, with the inputs in the form under test.
struct Case {
    shape: Shape,
    weights: Vec<f64>,
    network: Network,
    fixed: Network,
    dense: Vec<f32>,
    bits: Option<Vec<u64>>,
}

fn cases(shapes: &[(usize, usize, usize)], rows: usize) -> Vec<Case> {
    let mut rng = Pcg64Mcg::seed_from_u64(1);
    let mut cases = Vec::new();
    for &(inputs, hidden, classes) in shapes {
        for (level, bits) in levels().into_iter().flat_map(|l| [(l, false), (l, true)]) {
            let shape = Shape::new(inputs, hidden, classes).unwrap();
            let scale = 2.0 / (hidden as f32).sqrt();
            let values = (0..shape.parameters()).map(|_| rng.random_range(-scale..scale));
            let weights = Weights::new(shape, values.collect()).unwrap().rounded();
            let draw = |_| {
                if bits { f32::from(rng.random_bool(0.2)) } else { rng.random_range(-1.0..1.0) }
            };
            let dense: Vec<f32> = (0..rows * inputs).map(draw).collect();
            let word = |bits: &[f32]| bits.iter().rfold(0, |word, &bit| word << 1 | bit as u64);
            let words = dense.chunks(inputs).flat_map(|row| row.chunks(64).map(word));
            cases.push(Case {
                shape,
                weights: weights.values().iter().copied().map(f64::from).collect(),
                network: Network::new(&weights).with_level(level),
                fixed: Network::with_precision(&weights, Precision::Fixed).with_level(level),
                bits: bits.then(|| words.collect()),
                dense,
            });
        }
    }
    cases
}

impl Case {
    fn inputs(&self, rows: std::ops::Range<usize>) -> Inputs<'_> {
        let len = self.shape.inputs();
        let words = self.shape.inputs().div_ceil(64);
        match &self.bits {
            Some(bits) => Inputs::Bits(&bits[rows.start * words..rows.end * words]),
            None => Inputs::Dense(&self.dense[rows.start * len..rows.end * len]),
        }
    }

    /// Column `column` of a·`part`.
    fn dot(&self, a: &[f64], part: Part, column: usize) -> f64 {
        let rows = self.weights[self.shape.range(part)].chunks(self.shape.dims(part).1);
        a.iter().zip(rows).map(|(a, row)| a * row[column]).sum()
    }

    /// The logits after each of the given rows, from the state `h`.
    fn logits(&self, mut h: Vec<f64>, rows: impl Iterator<Item = usize>) -> Vec<Vec<f64>> {
        let len = self.shape.inputs();
        let n = self.shape.hidden();
        let sigmoid = |x: f64| 1.0 / (1.0 + (-x).exp());
        rows.map(|row| {
            let x: Vec<f64> =
                self.dense[row * len..][..len].iter().copied().map(f64::from).collect();
            let sum = |h: &[f64], j| {
                self.dot(&x, Part::Input, j)
                    + self.dot(h, Part::Recurrent, j)
                    + self.dot(&[1.0], Part::Bias, j)
            };
            let rh: Vec<f64> = (0..n).map(|j| sigmoid(sum(&h, j)) * h[j]).collect();
            let unit = |j| {
                let z = sigmoid(sum(&h, n + j));
                z * h[j] + (1.0 - z) * sum(&rh, 2 * n + j).tanh()
            };
            h = (0..n).map(unit).collect();
            let logit = |j| self.dot(&h, Part::Head, j) + self.dot(&[1.0], Part::HeadBias, j);
            (0..self.shape.classes()).map(logit).collect()
        })
        .collect()
    }

    fn probabilities(&self, rows: std::ops::Range<usize>) -> Vec<f64> {
        let softmax = |logits: Vec<f64>| {
            let sum: f64 = logits.iter().map(|l| l.exp()).sum();
            logits.into_iter().map(move |l| l.exp() / sum)
        };
        let logits = self.logits(vec![0.0; self.shape.hidden()], rows);
        logits.into_iter().flat_map(softmax).collect()
    }

    fn output(&self, rows: usize) -> Vec<f32> {
        vec![f32::NAN; rows * self.shape.classes()]
    }

    #[track_caller]
    fn assert_close(&self, found: &[f32], expected: &[f64], bound: f64) {
        assert_eq!(found.len(), expected.len());
        for (i, (&found, expected)) in found.iter().zip(expected).enumerate() {
            let shape = self.shape;
            let bits = self.bits.is_some();
            assert!(
                (f64::from(found) - expected).abs() < bound,
                "{shape:?}, bits {bits}, value {i}: {found} is not {expected}"
            );
        }
    }
}

#[test]
fn a_stream_carries_its_state_across_calls() {
    for case in cases(&SHAPES, 90) {
        let mut stream = Stream::new(&case.network);
        let mut found = Vec::new();
        for rows in [0..1, 1..1, 1..3, 3..6, 6..90] {
            let mut out = case.output(rows.len());
            stream.run(case.inputs(rows), &mut out);
            found.extend(out);
        }
        case.assert_close(&found, &case.probabilities(0..90), 5e-6);
    }
}

#[test]
fn links_are_independent_streams() {
    for links in [1, 2, 3, 4, 5, 11, 75] {
        for case in cases(&SHAPES, links * 3) {
            let mut serial = Links::new(&case.network, links);
            let mut parallel = serial.clone();
            let mut found = case.output(links * 3);
            let mut par_found = case.output(links * 3);
            serial.run(case.inputs(0..links * 3), &mut found);
            let expected = (0..links).flat_map(|link| case.probabilities(link * 3..link * 3 + 3));
            case.assert_close(&found, &expected.collect::<Vec<_>>(), 5e-6);

            // A second call starts from the states that the first left.
            let first = found.clone();
            serial.run(case.inputs(0..links * 3), &mut found);
            parallel.par_run(case.inputs(0..links * 3), &mut par_found);
            assert_eq!(par_found, first);
            parallel.par_run(case.inputs(0..links * 3), &mut par_found);
            assert_eq!(par_found, found);
            let twice = case.logits(vec![0.0; case.shape.hidden()], (0..3).chain(0..3));
            let sum: f64 = twice[5].iter().map(|l| l.exp()).sum();
            case.assert_close(
                &found[2 * case.shape.classes()..][..1],
                &[twice[5][0].exp() / sum],
                5e-6,
            );
        }
    }
}

#[test]
fn a_reset_forgets_the_past_of_one_link_or_of_all() {
    const LINKS: usize = 40;
    for case in cases(&SHAPES[2..4], LINKS) {
        let classes = case.shape.classes();
        let step = |links: &mut Links| {
            let mut found = case.output(LINKS);
            links.run(case.inputs(0..LINKS), &mut found);
            found
        };
        let mut links = Links::new(&case.network, LINKS);
        let first = step(&mut links);
        let mut expected = step(&mut links.clone());
        let reset = 35 * classes..36 * classes;
        assert_ne!(expected[reset.clone()], first[reset.clone()]);
        expected[reset.clone()].copy_from_slice(&first[reset]);
        links.reset_link(35);
        assert_eq!(step(&mut links), expected);
        links.reset();
        assert_eq!(step(&mut links), first);
    }
}

#[test]
fn staggered_windows_match_recomputing_each_window() {
    for (len, steps, shapes) in [
        (1, 70, &SHAPES[..]),
        (2, 200, &SHAPES[..]),
        (7, 40, &SHAPES[..]),
        (20, 45, &SHAPES[..5]),
        (50, 60, &SHAPES[..3]),
    ] {
        for case in cases(shapes, steps) {
            let classes = case.shape.classes();
            let last = |t: usize| {
                let all = case.probabilities((t + 1).saturating_sub(len)..t + 1);
                all[all.len() - classes..].to_vec()
            };
            let expected: Vec<f64> = (0..steps).flat_map(last).collect();
            for run in [Window::run, Window::par_run] {
                let mut window = Window::new(&case.network, len).unwrap();
                let mut found = case.output(steps);
                for rows in [0..1, 1..steps - 3, steps - 3..steps] {
                    let out = &mut found[rows.start * classes..rows.end * classes];
                    run(&mut window, case.inputs(rows), out);
                }
                case.assert_close(&found, &expected, 5e-6);
            }
        }
    }
}

#[test]
fn fixed_point_stays_close_in_every_tile() {
    for links in [1, 2, 3, 4, 5, 12] {
        for case in cases(&SHAPES, links * 8) {
            let mut found = case.output(links * 8);
            Links::new(&case.fixed, links).run(case.inputs(0..links * 8), &mut found);
            let expected = (0..links).flat_map(|link| case.probabilities(link * 8..link * 8 + 8));
            case.assert_close(&found, &expected.collect::<Vec<_>>(), 5e-5);
        }
    }
}

#[test]
fn fixed_point_cannot_overflow() {
    // Equal weights and a state of all ones give the largest sum that a column can have.
    let shape = Shape::new(1, 100, 2).unwrap();
    let mut values = vec![0.0; shape.parameters()];
    values[shape.range(Part::Recurrent)].fill(0.0199);
    let weights = Weights::new(shape, values).unwrap().rounded();
    assert_eq!(weights.rounded(), weights);
    let [float, fixed] = [Precision::Float, Precision::Fixed].map(|precision| {
        let network = Network::with_precision(&weights, precision);
        let mut states = [1.0; 100];
        Tape::default().forward(&network, Inputs::Bits(&[0]), &mut states, &mut [0.0; 2]);
        states[0]
    });
    assert!(float < 0.999 && (float - fixed).abs() < 1e-5, "{float} and {fixed}");
}

#[test]
fn gradients_match_finite_differences() {
    let mut rng = Pcg64Mcg::seed_from_u64(2);
    let mut tape = Tape::default();
    for (steps, batch, shapes) in [(5, 3, &SHAPES[..]), (3, 41, &SHAPES[..4])] {
        let rows = steps * batch;
        for mut case in cases(shapes, rows) {
            let shape = case.shape;
            let hidden = case.shape.hidden();
            let mut draw =
                |len| (0..len).map(|_| rng.random_range(-1.0..1.0)).collect::<Vec<f32>>();
            let h0 = draw(batch * hidden);
            let d_logits = draw(rows * shape.classes());
            // Step by step, as the tape lays them out.
            let logits = |case: &Case| {
                let run = |(b, h): (usize, &[f32])| {
                    case.logits(
                        h.iter().copied().map(f64::from).collect(),
                        (b..rows).step_by(batch),
                    )
                };
                let runs: Vec<_> = h0.chunks(hidden).enumerate().map(run).collect();
                (0..rows)
                    .flat_map(|row| runs[row % batch][row / batch].clone())
                    .collect::<Vec<f64>>()
            };
            let loss = |case: &Case| {
                logits(case).iter().zip(&d_logits).map(|(l, &d)| l * f64::from(d)).sum::<f64>()
            };

            let mut found = case.output(rows);
            tape.forward(&case.network, case.inputs(0..rows), &mut h0.clone(), &mut found);
            case.assert_close(&found, &logits(&case), 2e-5);
            let mut d_inputs = vec![f32::NAN; case.dense.len()];
            let gradient = tape.backward(case.inputs(0..rows), &d_logits, Some(&mut d_inputs));
            assert_eq!(gradient.len(), shape.parameters());

            let base = loss(&case);
            for range in Part::ALL.map(|part| shape.range(part)) {
                let some = (0..8).map(|_| rng.random_range(range.clone()));
                for i in some.chain([range.start, range.end - 1]) {
                    case.weights[i] += 1e-7;
                    let slope = (loss(&case) - base) / 1e-7;
                    case.weights[i] -= 1e-7;
                    case.assert_close(&gradient[i..=i], &[slope], 2e-4);
                }
            }
            for i in [0, case.dense.len() / 2, case.dense.len() - 1] {
                let x = case.dense[i];
                case.dense[i] += 1e-5;
                let slope = (loss(&case) - base) / (f64::from(case.dense[i]) - f64::from(x));
                case.dense[i] = x;
                case.assert_close(&d_inputs[i..=i], &[slope], 2e-4);
            }
        }
    }
}

#[test]
fn a_decaying_state_never_becomes_denormal() {
    let shape = Shape::new(1, 4, 2).unwrap();
    let network = Network::new(&Weights::new(shape, vec![0.0; shape.parameters()]).unwrap());
    let mut states = [1.0; 4];
    // With zero weights the state halves at every step, and 2^-140 is denormal.
    Tape::default().forward(&network, Inputs::Bits(&[0; 140]), &mut states, &mut [0.0; 280]);
    assert!(states.iter().all(|h| h.is_normal() && *h < 1e-9), "{states:?}");
}

#[test]
fn bad_sizes_and_values_are_refused() {
    assert!(matches!(Shape::new(24, 0, 5), Err(Error::Size { what: "hidden units", .. })));
    let shape = Shape::new(1, 1, 1).unwrap();
    assert_eq!(Weights::new(shape, vec![0.0]), Err(Error::Count { expected: 11, found: 1 }));
    assert_eq!(Weights::new(shape, vec![f32::NAN; 11]), Err(Error::NotFinite));
}
