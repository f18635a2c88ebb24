//! The paper's Fig. 4: each policy's accuracy against the jammer's switching time.

use clap::Parser;
use jamscope::sim::policy::NAMES;
use jamscope_eval::{Chart, Outcome};
use jamscope_examples::{AXES, PaperArgs, SWITCHING_TIMES};

/// A policy, a K and the accuracy that the paper says it exceeds. Its "K over 45" is taken at 65.
const CLAIMS: [(&str, usize, u8); 4] = [
    ("sweeping", 5, 95),
    ("delayed-reactive", 5, 95),
    ("fast-reactive", 65, 90),
    ("combat", 65, 90),
];

fn main() -> anyhow::Result<()> {
    let args = PaperArgs::parse();
    let outcomes = args.run(&[2], &SWITCHING_TIMES)?;

    let mut chart = Chart::new(AXES);
    for curve in outcomes.chunk_by(|a, b| a.users == b.users) {
        for policy in &NAMES[..5] {
            let panel = format!("{policy}, N = {}", curve[0].users);
            chart
                .lines
                .extend(Outcome::lines(curve, &panel, |score| score.confusion.recall(policy)));
        }
    }
    args.experiment.publish("fig4", &chart)?;

    println!("{:40}ours", "The paper claims");
    for (policy, k, floor) in CLAIMS {
        for outcome in outcomes.iter().filter(|outcome| outcome.switch_every == k) {
            let ours = outcome.over_runs(0, |score| score.confusion.recall(policy));
            println!(
                "{:40}{ours}%, with N = {}",
                format!("{policy} above {floor}% at K = {k}"),
                outcome.users
            );
        }
    }
    Ok(())
}
