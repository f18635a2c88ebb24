use std::path::PathBuf;

use jamscope::io::write_bytes;

use crate::args::load;
use crate::output::check_output;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The graph to write
    #[arg(short, long, value_name = "FILE.onnx")]
    output: PathBuf,
    /// The model to export [default: the built-in model]
    #[arg(long)]
    model: Option<PathBuf>,
}

impl Args {
    pub(crate) fn run(self) -> anyhow::Result<()> {
        check_output(&self.output, &self.model)?;
        Ok(write_bytes(&self.output, &load(self.model.as_deref())?.to_onnx())?)
    }
}
