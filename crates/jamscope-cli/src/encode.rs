use std::io::{Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use jamscope::data::{Encoder, Reader};
use jamscope::io::{Error, npy, write_whole};
use jamscope::{ChannelPlan, Model};

use crate::args::load;
use crate::input::Input;
use crate::notes;
use crate::output::{Rows, check_output};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The array to write: a row of float32 for each slot
    #[arg(short, long, value_name = "FILE.npy", required = true)]
    output: Option<PathBuf>,
    /// The model whose inputs to write [default: the built-in model]
    #[arg(long)]
    model: Option<PathBuf>,
    /// Write no array, but print the name and the meaning of each of its columns, as CSV
    #[arg(long, conflicts_with_all = ["output", "Input", "file"])]
    list_features: bool,
    #[command(flatten)]
    input: Option<Input>,
}

impl Args {
    pub(crate) fn run(self) -> Result<()> {
        let model = load(self.model.as_deref())?;
        // clap requires both, unless the features are to be listed.
        let Some((input, output)) = self.input.zip(self.output) else {
            return list_features(&model);
        };
        check_output(&output, input.paths().chain(&self.model))?;
        input.read(|reader| {
            write_features(&model, reader, &output)?;
            if let Some(note) = notes::skipped_lines(reader) {
                notes::print(&note, &reader.header().plan);
            }
            Ok(())
        })
    }
}

fn list_features(model: &Model) -> Result<()> {
    // Where a model is tied to no band, its features are the same on every one.
    let plan = ChannelPlan::numbered(model.channels().unwrap_or(1))?;
    let mut rows = Rows::new(false);
    rows.csv(["column", "name", "meaning"])?;
    for (column, feature) in model.encoding().describe(&plan).into_iter().enumerate() {
        rows.csv((column, feature.name, feature.meaning))?;
    }
    rows.flush()
}

fn write_features(model: &Model, reader: &mut Reader, output: &Path) -> Result<()> {
    let channels = reader.header().plan.channels();
    model.check_input(channels, reader.header().has_users)?;
    let mut encoder = Encoder::new(model.encoding(), channels)?;
    let header = |rows| npy::header("<f4", rows, model.weights().shape().inputs());
    let unwritten = |error: std::io::Error| Error::from(error).in_file(output);
    write_whole(output, |out| {
        out.write_all(&header(0)).map_err(unwritten)?;
        let mut rows = 0;
        while let Some(row) = reader.next_row()? {
            for feature in encoder.encode(&row.slot).map_err(|error| reader.blame(error))? {
                out.write_all(&feature.to_le_bytes()).map_err(unwritten)?;
            }
            rows += 1;
        }
        Ok(out.rewind().and_then(|()| out.write_all(&header(rows))).map_err(unwritten)?)
    })
}
