//! The paper's Fig. 3: accuracy against the jammer's switching time, for one to four users.

use clap::Parser;
use jamscope_eval::{Chart, Outcome};
use jamscope_examples::{AXES, PaperArgs, SWITCHING_TIMES};

fn main() -> anyhow::Result<()> {
    let args = PaperArgs::parse();
    let outcomes = args.run(&[1, 2, 3, 4], &SWITCHING_TIMES)?;

    let mut chart = Chart::new(AXES);
    for curve in outcomes.chunk_by(|a, b| a.users == b.users) {
        let panel = format!("N = {}", curve[0].users);
        chart.lines.extend(Outcome::lines(curve, &panel, |score| score.confusion.accuracy()));
    }
    args.experiment.publish("fig3", &chart)?;

    println!("The paper claims, for every N   our lowest");
    for (k, claim) in [(5, "above 70% at K = 5"), (45, "above 95% at K = 45")] {
        let at_k = outcomes.iter().filter(|outcome| outcome.switch_every == k);
        let ours = at_k.map(|outcome| {
            (outcome.over_runs(0, |score| score.confusion.accuracy()), outcome.users)
        });
        if let Some((lowest, users)) = ours.min_by(|a, b| a.0.mean.total_cmp(&b.0.mean)) {
            println!("{claim:32}{lowest}%, with N = {users}");
        }
    }
    Ok(())
}
