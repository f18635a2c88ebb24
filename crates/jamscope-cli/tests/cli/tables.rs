//! Recordings of power whose right answers are plain.

pub(crate) const FLOOR: f32 = -90.0;

/// A power table of channels 11 to 26, with a slot each second from 10:00:00. `power` takes the
/// slot and the channel's label.
pub(crate) fn table(slots: usize, power: impl Fn(usize, usize) -> f32) -> String {
    let line = |first: String, cell: &dyn Fn(usize) -> String| {
        [first].into_iter().chain((11..27).map(cell)).collect::<Vec<_>>().join(",") + "\n"
    };
    let rows = (0..slots).map(|t| {
        let time = format!("2026-01-01T{:02}:{:02}:{:02}", 10 + t / 3600, t / 60 % 60, t % 60);
        line(time, &|label| power(t, label).to_string())
    });
    line("time".into(), &|label| label.to_string()) + &rows.collect::<String>()
}

/// A sweep of two channels that settles on 15 to 17 at slot 100, and stays to the last, slot 199.
pub(crate) fn capture() -> String {
    table(200, |t, label| {
        let is_swept = (label - 11 + 14 * t) % 16 < 2;
        let is_jammed = if t < 100 { is_swept } else { (15..=17).contains(&label) };
        if is_jammed { -60.0 } else { FLOOR }
    })
}

/// 300 slots with a carrier on 24, and a jammer on 15 to 17 in slots 100 to 199.
pub(crate) fn spot() -> String {
    table(300, |t, label| match (t, label) {
        (_, 24) => -50.0,
        (100..200, 15..=17) => -65.0,
        _ => FLOOR,
    })
}
