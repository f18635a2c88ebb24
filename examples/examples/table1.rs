//! The paper's Table I: the confusion matrix for two users and K = 100.

use clap::Parser;
use jamscope::sim::policy::NAMES;
use jamscope_eval::{Confusion, Score};
use jamscope_examples::PaperArgs;

/// The paper's counts, out of 100 detections of each policy.
const PAPER: [[usize; 5]; 5] =
    [[100, 0, 0, 0, 0], [0, 100, 0, 0, 0], [0, 4, 96, 0, 0], [0, 1, 2, 97, 0], [5, 0, 0, 0, 95]];

fn main() -> anyhow::Result<()> {
    let args = PaperArgs::parse();
    let outcomes = args.run(&[2], &[100])?;
    for outcome in &outcomes {
        let ours = outcome.runs.iter().map(|scores| &scores[0]).collect::<Score>().confusion;
        let point = format!("N = {}, K = {}", outcome.users, outcome.switch_every);
        println!("Ours, with {point}:\n{ours}\n");
        let name = if outcomes.len() == 1 {
            "table1".into()
        } else {
            format!("table1-n{}-k{}", outcome.users, outcome.switch_every)
        };
        ours.save(&point, &args.experiment.stem(&name))?;
    }

    let mut paper = Confusion::default();
    let classes: Vec<_> = NAMES[..5].iter().map(|name| paper.class(name)).collect();
    for (&truth, row) in classes.iter().zip(PAPER) {
        let verdicts = classes
            .iter()
            .zip(row)
            .flat_map(|(&verdict, count)| std::iter::repeat_n(verdict, count));
        verdicts.for_each(|verdict| paper.add(truth, verdict));
    }
    println!("The paper's, with N = 2, K = 100:\n{paper}");
    Ok(())
}
