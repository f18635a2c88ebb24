//! `--plot` and `--report`.

use crate::tables::{FLOOR, spot, table};
use crate::{Scratch, assert_has};

/// The top of the scale of powers, and the colour of `combat`.
const BRIGHTEST: &str = "#fde725";
const RED: &str = "#d61f1f";

/// The left edge of each rectangle of this colour in an SVG.
fn rectangles(svg: &str, colour: &str) -> Vec<f64> {
    let filled =
        svg.split("<rect x=\"").filter(|rect| rect.split('>').next().unwrap().contains(colour));
    filled.filter_map(|rect| rect.split('"').next()?.parse().ok()).collect()
}

#[test]
fn the_plot_labels_each_jammer_beside_the_usual_spectrum() {
    let scratch = Scratch::new();
    scratch.write("<a&b>.csv", spot());
    scratch.run("recognize <a&b>.csv --plot out.svg");
    let expected = ["&lt;a&amp;b&gt;.csv", "#1 constant (combat)", "usual level", "standing"];
    assert_has(&scratch.text("out.svg"), &expected);
    scratch.run("recognize <a&b>.csv --plot out.png");
    assert!(scratch.read("out.png").starts_with(b"\x89PNG"));
}

#[test]
fn a_short_jammer_keeps_its_level_in_a_long_log() {
    let scratch = Scratch::new();
    let power = |t, label| if label == 15 && (20_000..20_040).contains(&t) { -60.0 } else { FLOOR };
    scratch.write("long.csv", table(40_000, power));
    scratch.run("recognize long.csv --plot out.svg");
    let svg = scratch.text("out.svg");
    // The mean over a whole column would be -65 dB.
    assert_has(&svg, &["the mean of 128", ">-60 dB<"]);
    for colour in [BRIGHTEST, RED] {
        let is_midway = |left: &f64| (480.0..495.0).contains(left);
        assert!(rectangles(&svg, colour).iter().any(is_midway), "{colour}");
    }
}

#[test]
fn the_report_holds_everything_and_loads_nothing() {
    let scratch = Scratch::new();
    scratch.write("p.csv", spot());
    scratch.run("recognize p.csv --report r.html --ignore 11 --sensitivity low --format csv");
    let page = scratch.text("r.html");
    assert_has(
        &page,
        &[
            "One jammer was found.",
            "2026-01-01T10:01:40<br>slot 100",
            "<td>standing</td><td>24</td>",
            "Without a schedule",
            "0.001",
            "Ignored",
        ],
    );
    assert_eq!(page.matches("src=").count(), 1);
    assert!(page.contains(r#"src="data:image/png;base64,iVBOR"#) && !page.contains("href"));
}

#[test]
fn a_users_text_is_escaped_in_the_report() {
    let scratch = Scratch::new();
    let rows = "<u>1,1,0,0\n".repeat(60);
    scratch.write("<s>.csv", format!("time,jammer_<b>,jammer_x,jammer_y\n{rows}"));
    scratch.run("recognize <s>.csv --report r.html");
    let page = scratch.text("r.html");
    for tag in ["s", "b", "u"] {
        assert!(page.contains(&format!("&lt;{tag}&gt;")) && !page.contains(&format!("<{tag}>")));
    }
}

#[test]
fn the_report_counts_the_notes_that_it_leaves_out() {
    let scratch = Scratch::new();
    // Of each minute only the first ten seconds were recorded.
    let whole = table(1800, |_, _| FLOOR);
    let kept = whole.lines().enumerate().filter(|(line, _)| line % 60 < 10).map(|(_, row)| row);
    scratch.write("p.csv", kept.take(300).collect::<Vec<_>>().join("\n"));
    scratch.run("recognize p.csv --report r.html");
    let page = scratch.text("r.html");
    assert_eq!(page.matches("Nothing was recorded").count(), 20);
    assert!(page.contains("Left out: 9 more notes"));
}
