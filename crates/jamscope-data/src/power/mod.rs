//! Recordings of power, and how they become occupancy.
//!
//! A source here fills [`Row::power`](crate::Row::power), and marks as observed the channels whose
//! power is whole. Elsewhere the power is only a lower bound.

mod hump;
mod leakage;
mod occupancy;
mod plan;
mod schedule;
mod sweep_log;
mod table;
mod threshold;

pub use plan::Hertz;
pub(crate) use sweep_log::starts as starts_sweep_log;
pub(crate) use table::starts as starts_table;
pub use threshold::Levels;

use self::occupancy::Occupancy;
use self::schedule::Schedule;
use crate::read::Boxed;
use crate::read::table::Table;
use crate::{Error, Header, Kind, Options};

pub(crate) fn open<'a>(
    kind: Kind,
    table: Table<'a>,
    options: &Options,
    live: bool,
) -> Result<(Occupancy<'a>, Header), Error> {
    let (source, labels, spans): (Boxed, _, _) = if kind == Kind::Sweep {
        let log = sweep_log::SweepLog::new(table, options)?;
        let (labels, spans) = (log.plan().labels(), log.plan().channels().collect());
        (Box::new(log), labels, spans)
    } else {
        let (table, labels) = table::PowerTable::new(table)?;
        (Box::new(table), labels, Vec::new())
    };
    let header = Header::new(kind, labels, options.schedule.is_some())?;
    let open_schedule = |path| Schedule::open(path, &header.labels, spans);
    let schedule = options.schedule.as_deref().map(open_schedule).transpose()?;
    Ok((Occupancy::new(source, header.labels.len(), options.threshold, schedule, live), header))
}
