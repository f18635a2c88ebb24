use std::io::{Seek, Write};
use std::path::PathBuf;

use anyhow::Result;
use jamscope::data::encoding::Encoder;
use jamscope::data::{Error, npy, write_whole};

use crate::args::{Input, load};
use crate::output::check_output;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The array to write: a row of float32 for each slot
    #[arg(short, long, value_name = "FILE.npy")]
    output: PathBuf,
    /// The model whose inputs to write [default: the built-in model]
    #[arg(long)]
    model: Option<PathBuf>,
    #[command(flatten)]
    input: Input,
}

impl Args {
    pub(crate) fn run(self) -> Result<()> {
        check_output(&self.output, self.input.paths().chain(&self.model))?;
        let model = load(self.model.as_deref())?;
        let header = |rows| npy::header("<f4", rows, model.weights().shape().inputs());
        let unwritten = |error: std::io::Error| Error::from(error).in_file(&self.output);
        self.input.read(|reader| {
            model.check_file(reader.header())?;
            let mut encoder = Encoder::new(model.encoding(), reader.header().labels.len());
            Ok(write_whole(&self.output, |out| {
                out.write_all(&header(0)).map_err(unwritten)?;
                let mut rows = 0;
                while let Some(row) = reader.next_row()? {
                    let features =
                        encoder.encode(&row.slot).map_err(|error| reader.blame(error))?;
                    features
                        .iter()
                        .try_for_each(|feature| out.write_all(&feature.to_le_bytes()))
                        .map_err(unwritten)?;
                    rows += 1;
                }
                out.rewind().and_then(|()| out.write_all(&header(rows))).map_err(unwritten)
            })?)
        })
    }
}
