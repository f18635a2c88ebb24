use std::path::PathBuf;

use anyhow::Result;
use jamscope::data::{Reader, Row};
use jamscope::io::escape_formula;
use jamscope::{Model, Recognizer, Verdict};
use jamscope_eval::{Picture, Waterfall};
use serde::{Serialize, Serializer};

use crate::args::{Input, Network};
use crate::output::{PerSlot, Rows, check_output, rounded};
use crate::summary::Summary;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Episodes and totals, or a row for each slot
    #[arg(long, value_enum, default_value = "summary")]
    format: PerSlot,
    /// Also draw the recording and its verdicts, as .png or .svg
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    network: Network,
    #[command(flatten)]
    input: Input,
}

impl Args {
    pub(crate) fn run(self) -> Result<()> {
        if let Some(plot) = &self.plot {
            Picture::check_path(plot)?;
            check_output(plot, self.input.paths().chain(&self.network.model))?;
        }
        let model = self.network.load()?;
        let waterfall = self.input.read(|reader| self.report(&model, reader))?;
        if let Some((waterfall, path)) = waterfall.zip(self.plot) {
            let title = self.input.name().file_name().unwrap_or_default().to_string_lossy();
            waterfall.draw(&title).save(&path)?;
        }
        Ok(())
    }

    fn report(&self, model: &Model, reader: &mut Reader) -> Result<Option<Waterfall>> {
        let mut waterfall =
            self.plot.as_ref().map(|_| Waterfall::new(reader.header(), model.classes()));
        let mut summary = Summary::new(model, reader.header());
        let mut rows = Rows::new(reader.source().is_live());
        let mut header = Some((
            "slot",
            "policy",
            model.classes().iter().map(|class| escape_formula(class)).collect::<Vec<_>>(),
        ));
        let mut probabilities = Vec::new();

        Recognizer::read(model, reader, |row, verdict| {
            waterfall.iter_mut().for_each(|waterfall| waterfall.push(row, verdict));
            match self.format {
                PerSlot::Summary => summary.push(row, verdict),
                PerSlot::Jsonl => rows.json(&Line::new(row, verdict)),
                PerSlot::Csv => {
                    header.take().map(|header| rows.csv(header)).transpose()?;
                    probabilities.clear();
                    probabilities.extend(verdict.probabilities.iter().copied().map(rounded));
                    rows.csv((row.index, escape_formula(verdict.policy()), &probabilities))
                }
            }
        })?;
        if self.format == PerSlot::Summary {
            summary.finish(reader)?;
        }
        rows.flush()?;
        Ok(waterfall)
    }
}

/// A slot in `--format jsonl`.
#[derive(Serialize)]
struct Line<'a> {
    slot: u64,
    #[serde(skip_serializing_if = "str::is_empty")]
    time: &'a str,
    policy: &'a str,
    confidence: f64,
    #[serde(serialize_with = "by_class")]
    probabilities: Verdict<'a>,
}

impl<'a> Line<'a> {
    fn new(row: &'a Row, verdict: &Verdict<'a>) -> Self {
        Self {
            slot: row.index,
            time: &row.time,
            policy: verdict.policy(),
            confidence: rounded(verdict.confidence()),
            probabilities: *verdict,
        }
    }
}

fn by_class<S: Serializer>(verdict: &Verdict, serializer: S) -> Result<S::Ok, S::Error> {
    serializer
        .collect_map(verdict.classes.iter().zip(verdict.probabilities.iter().copied().map(rounded)))
}
