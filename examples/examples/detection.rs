//! False alarms on ordinary bands, and the jammers found at each strength, beside CFAR detectors.

use clap::Parser;
use jamscope::Model;
use jamscope_eval::detection::{Cfar, Detector, ORDINARY_SLOTS, Point, Scale};
use jamscope_eval::{Attack, Chart};
use jamscope_examples::Experiment;

#[derive(Parser)]
#[command(mut_arg("runs", |runs| runs.default_value("200").help("Jammers at each point")))]
struct Args {
    /// Ordinary bands of 5,000 slots, on which false alarms are counted
    #[arg(long, default_value_t = 200, value_parser = clap::value_parser!(u16).range(1..))]
    bands: u16,
    #[command(flatten)]
    experiment: Experiment,
}

const LEVELS_DB: [f64; 10] = [3.0, 6.0, 9.0, 12.0, 15.0, 18.0, 21.0, 24.0, 27.0, 30.0];
const TABLE_DB: [f64; 4] = [6.0, 12.0, 21.0, 30.0];
/// The events in a million slots that the monitor is held to, and so the CFAR detectors too.
const PER_MILLION: f64 = 5.0;

fn main() -> anyhow::Result<()> {
    let Args { bands, experiment } = Args::parse();
    let bands = usize::from(bands);
    // Five events are too few to set a threshold by.
    let calibration_bands = 3 * bands;
    let (seed, bar) = experiment.start(2 * calibration_bands + 3 * (bands + experiment.runs))?;
    let tick = || bar.inc(1);

    let mut detectors = vec![Detector::Monitor(Model::builtin())];
    for scale in Scale::ALL {
        let cfar = Cfar::calibrate(scale, PER_MILLION, calibration_bands, seed.child(2), tick)?;
        detectors.push(Detector::Cfar(cfar));
    }

    let mut chart = Chart::new(["jammer (dB above the noise)", "found (%)"]);
    let mut false_alarms = Vec::new();
    let mut tabled = Vec::new();
    for detector in detectors {
        let name = detector.name();
        let events = detector.false_alarms(bands, seed.child(0), tick)?.concat().len();
        let points =
            detector.detect(&Attack::ALL, &LEVELS_DB, experiment.runs, seed.child(1), tick)?;
        if let Detector::Cfar(Cfar { threshold, .. }) = detector {
            false_alarms.push(format!("| {name} | {threshold:.1} | {events} |"));
        } else {
            false_alarms.push(format!("| {name} | default | {events} |"));
            chart.lines.extend(Point::lines(&points, "monitor, named", Point::named));
            tabled
                .extend(points.iter().filter(|point| TABLE_DB.contains(&point.level_db)).cloned());
        }
        chart.lines.extend(Point::lines(&points, name, Point::found));
    }
    drop(bar);
    experiment.publish("detection", &chart)?;

    println!("Events in {} slots of ordinary bands\n", bands * ORDINARY_SLOTS);
    println!("| detector | threshold | false alarms |\n|---|---|---|\n{}", false_alarms.join("\n"));
    println!("\nThe monitor: found (%) / named (%) / median delay (slots)\n");
    print!("{}", Point::table(&tabled));
    Ok(())
}
