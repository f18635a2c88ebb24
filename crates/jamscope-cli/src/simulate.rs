use std::io::Write;
use std::path::PathBuf;

use anyhow::ensure;
use jamscope::ChannelPlan;
use jamscope::io::{Error, Format, SweepWriter, Writer, write_whole};
use jamscope::sim::band::Preset;
use jamscope::sim::{Band, Receiver, Scenario, Simulator};

use crate::args::{Seeded, World};
use crate::output::check_output;

/// The child of the seed that the receiver draws from. The simulator takes the lowest ones.
const RECEIVER_STREAM: u64 = u64::MAX;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The file to write: a trace, a sweep log if there is a band, or the paper's matrix if its
    /// name ends in .npy
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Slots to simulate
    #[arg(long, value_name = "T", default_value_t = 5000)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    slots: u64,
    /// Write CSV as the paper's matrix, without a header
    #[arg(long)]
    matrix: bool,
    /// Write a sweep log of a ready-made band: 868, 433, 2400, broadcast or quiet
    #[arg(long, value_name = "NAME")]
    band_preset: Option<Preset>,
    #[command(flatten)]
    seed: Seeded,
    #[command(flatten)]
    world: World,
}

impl Args {
    pub(crate) fn run(self) -> anyhow::Result<()> {
        check_output(&self.output, &self.world.scenario)?;
        let scenario = self.world.scenario()?;
        let params = scenario.params();
        let format = self.format(&scenario);
        let preset = self.band_preset.map(|preset| preset.band(params.channels));
        let written = if let Some(band) = preset.as_ref().or(params.band.as_ref()) {
            ensure!(
                matches!(format, Format::Trace { .. }),
                "a band is written as a sweep log, so it cannot go with --matrix or a .npy file"
            );
            let seed = self.seed.root().child(RECEIVER_STREAM);
            let receiver = Receiver::new(band, params.channels, seed)?;
            write_whole(&self.output, |out| self.write_sweeps(out, &scenario, band, receiver))
        } else {
            write_whole(&self.output, |out| self.write_bits(out, &scenario, format))
        };
        Ok(written.map_err(|error| error.in_file(&self.output))?)
    }

    fn format(&self, scenario: &Scenario) -> Format {
        match self.output.extension() {
            Some(extension) if extension.eq_ignore_ascii_case("npy") => {
                Format::Npy { slots: self.slots }
            }
            _ if self.matrix => Format::Matrix,
            _ => Format::Trace { has_users: !scenario.params().traffic.hidden },
        }
    }

    fn write_bits(
        &self,
        out: impl Write,
        scenario: &Scenario,
        format: Format,
    ) -> Result<(), Error> {
        let plan = ChannelPlan::numbered(scenario.params().channels)?;
        let mut writer = Writer::new(out, format, &plan, scenario.classes())?;
        let mut simulator = Simulator::new(scenario, self.seed.root());
        for _ in 0..self.slots {
            let step = simulator.step();
            writer.write(step.slot, Some(step.class))?;
        }
        writer.finish().map(drop)
    }

    fn write_sweeps(
        &self,
        out: impl Write,
        scenario: &Scenario,
        band: &Band,
        mut receiver: Receiver,
    ) -> Result<(), Error> {
        let mut writer = SweepWriter::new(out, band.first_hz, band.channel_hz)?;
        let mut simulator = Simulator::new(scenario, self.seed.root());
        for _ in 0..self.slots {
            let step = simulator.step();
            writer.write(receiver.measure(step.jammed, step.active))?;
        }
        writer.finish().map(drop)
    }
}
