use std::path::PathBuf;

use jamscope::ChannelPlan;
use jamscope::io::{Error, Format, Writer, write_whole};
use jamscope::sim::Simulator;

use crate::args::{Seeded, World};
use crate::output::check_output;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The file to write: a trace, or the paper's matrix if its name ends in .npy
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Slots to simulate
    #[arg(long, value_name = "T", default_value_t = 5000)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    slots: u64,
    /// Write CSV as the paper's matrix, without a header
    #[arg(long)]
    matrix: bool,
    #[command(flatten)]
    seed: Seeded,
    #[command(flatten)]
    world: World,
}

impl Args {
    pub(crate) fn run(self) -> anyhow::Result<()> {
        check_output(&self.output, &self.world.scenario)?;
        let scenario = self.world.scenario()?;
        let plan = ChannelPlan::numbered(scenario.params().channels)?;
        let format = match self.output.extension() {
            Some(extension) if extension.eq_ignore_ascii_case("npy") => {
                Format::Npy { slots: self.slots }
            }
            _ if self.matrix => Format::Matrix,
            _ => Format::Trace { has_users: !scenario.params().traffic.hidden },
        };
        let written = write_whole(&self.output, |out| {
            let mut writer = Writer::new(out, format, &plan, scenario.classes())?;
            let mut simulator = Simulator::new(&scenario, self.seed.root());
            for _ in 0..self.slots {
                let step = simulator.step();
                writer.write(step.slot, Some(step.class))?;
            }
            writer.finish().map(drop)
        });
        Ok(written.map_err(|error: Error| error.in_file(&self.output))?)
    }
}
