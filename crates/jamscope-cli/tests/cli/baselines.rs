//! The flags that say what is usual, and what counts.

use crate::tables::{FLOOR, spot, table};
use crate::{Scratch, assert_has, column};

/// The lowest channel of each jammer that `recognize` reports.
fn jammers(scratch: &Scratch, arguments: &str) -> Vec<f64> {
    scratch.events(arguments, "end").iter().map(|end| end["low"].as_f64().unwrap()).collect()
}

#[test]
fn a_baseline_shows_a_jammer_that_was_on_from_the_first_slot() {
    let scratch = Scratch::new();
    scratch.write("p.csv", spot());
    scratch.write("before.csv", spot().lines().take(100).collect::<Vec<_>>().join("\n"));
    scratch.run("advise before.csv --save-baseline usual.json");
    // As `jq --sort-keys` would save it.
    let profile: serde_json::Value = serde_json::from_slice(&scratch.read("usual.json")).unwrap();
    scratch.write("sorted.json", format!("{profile:#}"));
    let jammed = "p.csv --from 100 --to 199";
    assert_eq!(jammers(&scratch, jammed), [0.0; 0]);
    for baseline in ["before.csv", "usual.json", "sorted.json"] {
        assert_eq!(jammers(&scratch, &format!("{jammed} --baseline {baseline}")), [15.0]);
        let advice = scratch.run(&format!("advise {jammed} --baseline {baseline}"));
        assert_has(&advice, &["the verdict is combat", "avoid next: 15 to 17, 24"]);
    }
}

#[test]
fn a_reference_capture_is_pooled_as_the_input_is() {
    let scratch = Scratch::new();
    scratch.run("simulate --band-preset quiet --channels 32 --slots 100 -o log.csv");
    let summary = scratch.run("recognize log.csv --baseline log.csv --channel-width 400k");
    assert_has(&summary, &["100 slots, 16 channels"]);
}

#[test]
fn without_a_baseline_every_signal_is_foreign() {
    let scratch = Scratch::new();
    scratch.write("p.csv", spot());
    for flags in ["--baseline none", "--threshold -70", "--baseline none --threshold -70"] {
        assert_eq!(jammers(&scratch, &format!("p.csv --to 99 {flags}")), [24.0], "{flags}");
    }
}

#[test]
fn ignored_channels_raise_no_event_and_are_never_offered() {
    let scratch = Scratch::new();
    scratch.write("p.csv", spot());
    assert_eq!(jammers(&scratch, "p.csv --ignore 11,20-22"), [15.0]);
    assert_eq!(jammers(&scratch, "p.csv --ignore 11,15-17"), [0.0; 0]);
    for baseline in ["", " --baseline none"] {
        let rows = scratch.run(&format!("advise p.csv --ignore 11-25 --format csv{baseline}"));
        assert!([2, 5].iter().all(|&place| column(&rows, place) == ["26"; 300]), "{rows}");
    }
}

#[test]
fn a_higher_sensitivity_confirms_a_jammer_sooner() {
    let scratch = Scratch::new();
    let is_swept = |t: usize, label: usize| t >= 100 && label - 11 == t % 16;
    scratch.write("p.csv", table(200, |t, label| if is_swept(t, label) { -60.0 } else { FLOOR }));
    let confirmed = |sensitivity| {
        let begins = scratch.events(&format!("p.csv --sensitivity {sensitivity}"), "begin");
        begins[0]["slot"].as_u64().unwrap()
    };
    let by_word = ["high", "normal", "low"].map(confirmed);
    assert_eq!(by_word, ["1000", "1", "0.001"].map(confirmed));
    assert!(by_word.is_sorted() && by_word[0] < by_word[2], "{by_word:?}");
}
