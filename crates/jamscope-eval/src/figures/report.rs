//! One page about a recording, for someone who has neither the recording nor the program.

use std::cmp::Reverse;
use std::fmt::Display;

use base64::prelude::{BASE64_STANDARD, Engine};
use jamscope::{ChannelPlan, Stamp};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::findings::{EndedJammer, Findings};
use super::picture::Picture;
use super::wording::{self, counted, decibels, harmless, percent};
use crate::Error;

const STYLE: &str = include_str!("report.css");
/// The page loads nothing and runs nothing, and tells the browser to hold it to that.
const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

/// A choice that shaped a report's findings.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Setting {
    name: String,
    value: String,
}

impl Setting {
    /// A setting, in words for the report's reader.
    pub fn new(name: &str, value: impl Display) -> Self {
        Self { name: name.to_owned(), value: value.to_string() }
    }
}

/// A page of HTML that needs no other file. All text in it is escaped.
#[derive(Debug, Clone, Copy)]
pub struct Report<'a> {
    /// The recording's name.
    pub title: &'a str,
    /// What was found in it.
    pub findings: &'a Findings,
    /// Its waterfall.
    pub picture: &'a Picture,
    /// How it was read.
    pub settings: &'a [Setting],
}

impl Report<'_> {
    /// The whole page.
    ///
    /// # Errors
    /// If the picture cannot be drawn.
    pub fn to_html(&self) -> Result<String, Error> {
        let findings = self.findings;
        let title = format!("Jamming report: {}", harmless(self.title));
        // As SVG, a noisy band takes a shape for each cell, and megabytes.
        let png = BASE64_STANDARD.encode(self.picture.to_png()?);
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy" content=(POLICY);
                    title { (title) }
                    style { (PreEscaped(STYLE)) }
                }
                body {
                    h1 { (title) }
                    p.conclusion.warning[findings.jammer_count() > 0] { (findings.conclusion()) }
                    p {
                        "The recording has " (harmless(&findings.extent())) "."
                        @if let Some(times) = findings.times() { " It runs " (harmless(&times)) "." }
                    }
                    img src={ "data:image/png;base64," (png) }
                        alt="The band over time, with each jammer outlined and numbered.";
                    (jammers(findings))
                    (occupants(findings))
                    (notes(findings))
                    (totals(findings))
                    (settings(self.settings))
                    footer {
                        "Made by jamscope " (env!("CARGO_PKG_VERSION")) ". A slot is one sweep, or \
                        one row of the recording. Levels are in the recording's own dB, and times \
                        by its own clock. A recording shows how a signal behaves, and not who sent \
                        it or why."
                    }
                }
            }
        };
        Ok(page.into_string())
    }
}

fn jammers(findings: &Findings) -> Markup {
    let header = findings.header();
    let mut kept: Vec<_> = findings.jammers().iter().collect();
    kept.sort_by_key(|ended| (ended.jammer.start.position, Reverse(ended.slots())));
    let left_out = findings.jammers_left_out();
    html! {
        @if !kept.is_empty() {
            h2 { "Jammers" }
            @if left_out > 0 {
                p { "The " (kept.len()) " longest are listed, and " (left_out) " were left out." }
            }
            .wide { table {
                tr {
                    th.number { "No." } th { "Policy" } th.number { "Confidence" }
                    th { "Start" } th { "End" } th { "Place" }
                    @if header.has_power { th.number { "Level" } th.number { "Above usual" } }
                    th.number { "Duty" }
                }
                @for ended in kept { (jammer_row(ended, &header.plan, header.has_power)) }
            } }
            p.aside {
                "The confidence is that of the policy's name, given that the signal is a jammer. \
                The duty is the share of its slots in which it was seen."
            }
        }
    }
}

fn jammer_row(ended: &EndedJammer, plan: &ChannelPlan, has_power: bool) -> Markup {
    let EndedJammer { jammer, is_open } = ended;
    let when = |stamp: &Stamp| {
        html! { @if !stamp.time.is_empty() { (harmless(&stamp.time)) br; } "slot " (stamp.index) }
    };
    html! {
        tr.jammer {
            td.number { "#" (jammer.id) }
            td.policy { (harmless(jammer.title())) }
            td.number { (format!("{:.2}", jammer.confidence)) }
            td { (when(&jammer.start)) }
            td { (when(&jammer.end)) @if *is_open { ", still on" } }
            td { (harmless(&wording::place(plan, jammer.span()))) }
            @if has_power {
                td.number { (jammer.level.map(decibels).unwrap_or_default()) }
                td.number { (jammer.above_usual.map(decibels).unwrap_or_default()) }
            }
            td.number { (percent(jammer.duty)) }
        }
        tr {
            td {}
            td.prose colspan=(if has_power { 8 } else { 6 }) {
                "Evidence: " (harmless(&jammer.describe(plan)))
            }
        }
    }
}

fn occupants(findings: &Findings) -> Markup {
    let plan = &findings.header().plan;
    html! {
        @if !findings.occupants().is_empty() {
            h2 { "Usual occupants" }
            table {
                tr { th { "Kind" } th { "Place" } th.number { "Level" } th.number { "Duty" } }
                @for occupant in findings.occupants() {
                    tr {
                        td { (wording::occupant_kind(occupant)) }
                        td { (harmless(&wording::place(plan, occupant.channels.clone()))) }
                        td.number { (decibels(occupant.level)) }
                        td.number { (percent(occupant.duty)) }
                    }
                }
            }
            p.aside {
                "A standing signal is always on. A constant jammer that was on from the first slot \
                looks the same, unless an earlier recording served as the baseline."
            }
        }
    }
}

fn notes(findings: &Findings) -> Markup {
    html! {
        @if !findings.notes().is_empty() {
            h2 { "Notes" }
            ul {
                @for note in findings.notes() {
                    li { (harmless(&wording::note(note, &findings.header().plan))) }
                }
                @if findings.notes_left_out() > 0 {
                    li { "Left out: " (counted(findings.notes_left_out(), "more note")) " like these." }
                }
            }
        }
    }
}

fn totals(findings: &Findings) -> Markup {
    html! {
        h2 { "Verdicts" }
        table {
            tr { th { "Verdict" } th.number { "Slots" } th.number { "Share" } }
            @for total in findings.totals() {
                tr {
                    td { (harmless(total.verdict)) }
                    td.number { (total.slots) }
                    td.number { (format!("{:.1}%", 100.0 * total.share)) }
                }
            }
        }
    }
}

fn settings(settings: &[Setting]) -> Markup {
    html! {
        h2 { "Settings" }
        table {
            @for Setting { name, value } in settings {
                tr { th scope="row" { (harmless(name)) } td.prose { (harmless(value)) } }
            }
        }
    }
}
