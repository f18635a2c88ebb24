//! `recognize --format csv` and `jsonl`: a verdict for each slot.

use anyhow::Result;
use jamscope::Verdict;
use jamscope::data::Reader;
use jamscope::io::escape_formula;
use jamscope::monitor::Step;
use jamscope_eval::Findings;
use serde::{Serialize, Serializer};

use crate::output::{Rows, rounded};
use crate::watch::Printer;

pub(super) struct Csv {
    rows: Rows,
    header: Vec<String>,
    /// Kept between slots, so that a row does not allocate.
    probabilities: Vec<f64>,
}

impl Csv {
    pub(super) fn new(classes: &[String], is_live: bool) -> Self {
        let names = ["slot", "policy"].into_iter().chain(classes.iter().map(String::as_str));
        let header = names.map(|name| escape_formula(name).into_owned()).collect();
        Self { rows: Rows::new(is_live), header, probabilities: Vec::new() }
    }
}

impl Printer for Csv {
    fn slot(&mut self, step: &Step) -> Result<()> {
        self.probabilities.clear();
        self.probabilities.extend(step.verdict.probabilities.iter().copied().map(rounded));
        let cells = (step.row.index, escape_formula(step.policy), &self.probabilities);
        self.rows.csv_of_slot(step.row, &self.header, cells)
    }

    fn finish(&mut self, _: &Findings, _: &Reader) -> Result<()> {
        self.rows.flush()
    }
}

pub(super) struct Jsonl {
    rows: Rows,
}

impl Jsonl {
    pub(super) fn new(is_live: bool) -> Self {
        Self { rows: Rows::new(is_live) }
    }
}

impl Printer for Jsonl {
    fn slot(&mut self, step: &Step) -> Result<()> {
        self.rows.json(&Line {
            slot: step.row.index,
            time: &step.row.time,
            policy: step.policy,
            confidence: rounded(step.confidence),
            probabilities: step.verdict,
        })
    }

    fn finish(&mut self, _: &Findings, _: &Reader) -> Result<()> {
        self.rows.flush()
    }
}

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

fn by_class<S: Serializer>(verdict: &Verdict, serializer: S) -> Result<S::Ok, S::Error> {
    serializer
        .collect_map(verdict.classes.iter().zip(verdict.probabilities.iter().copied().map(rounded)))
}
