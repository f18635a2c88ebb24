//! Each command, used as intended.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::tables::capture;
use crate::{Scratch, column};

#[test]
fn the_paper_end_to_end_gives_one_result_from_every_form_of_input() {
    let scratch = Scratch::new();
    assert!(
        scratch.run("train --encoding paper -o m.safetensors").starts_with("held-out accuracy: 9")
    );
    for output in ["t.csv", "t.npy", "m.csv --matrix"] {
        scratch.run(&format!("simulate --seed 2 -o {output}"));
    }
    let recognize = |input: &str| format!("recognize {input} --model m.safetensors --format csv");
    let verdicts = scratch.run(&recognize("t.csv"));
    assert!(
        verdicts
            .starts_with("slot,policy,sweeping,random,fast-reactive,delayed-reactive,combat\n0,")
    );
    assert!(
        verdicts == scratch.run(&recognize("t.npy"))
            && verdicts == scratch.run(&recognize("m.csv"))
    );
    let piped = scratch
        .command(&recognize("-"))
        .stdin(std::fs::File::open(scratch.path("t.npy")).unwrap())
        .output()
        .unwrap();
    assert_eq!(column(&String::from_utf8(piped.stdout).unwrap(), 1), column(&verdicts, 1));

    let trace = String::from_utf8(scratch.read("t.csv")).unwrap();
    let right = column(&trace, 25)
        .into_iter()
        .zip(column(&verdicts, 1))
        .filter(|(truth, verdict)| truth == verdict)
        .count();
    let metrics = scratch.run("evaluate t.csv --model m.safetensors --format csv");
    assert_eq!(column(&metrics, 0)[..2], ["slots", "accuracy"]);
    assert!(
        right > 4750
            && (column(&metrics, 1)[1].parse::<f64>().unwrap() - right as f64 / 5000.0).abs()
                < 0.003
    );
}

#[test]
fn results_do_not_depend_on_the_number_of_threads() {
    let [one, two] = [1, 2].map(|threads| {
        let scratch = Scratch::new();
        let commands = [
            "simulate -o t.csv",
            "train --encoding paper --batches 50 -o paper",
            "train --batches 50 -o relational",
            "train t.csv --batches 50 -o traces",
            "recognize t.csv --model paper --format csv",
            "evaluate --model relational --slots 2000 --format csv",
            "defend --slots 1000 --format csv",
        ];
        let printed =
            commands.map(|command| scratch.run(&format!("{command} --threads {threads}")));
        (printed, ["t.csv", "paper", "relational", "traces"].map(|name| scratch.read(name)))
    });
    assert!(one == two);
}

#[test]
fn advice_respects_the_allowed_channels() {
    let scratch = Scratch::new();
    scratch.write("c.csv", capture());
    let advice = scratch.run("advise c.csv --users 2 --allow 15-18,26");
    for expected in
        ["verdict is combat", "use next: 18, 26", "avoid next: 15 to 17", "channel map: 18, 26"]
    {
        assert!(advice.contains(expected), "{advice}");
    }
    let cornered = scratch.run("advise c.csv --allow 15M-16M");
    assert!(cornered.contains("a risky one must be used"), "{cornered}");
    let rows = scratch.run("advise c.csv --min-channels 15 --format csv");
    assert_eq!(column(&rows, 3)[50], "17 18", "where the sweep goes in slot 51");
    assert!(column(&rows, 5).iter().all(|map| map.split(' ').count() >= 15));
    scratch.write("sweep.csv", capture().lines().take(90).collect::<Vec<_>>().join("\n"));
    assert!(scratch.run("advise sweep.csv").contains("A map cannot help"));
}

#[test]
fn advice_without_user_columns_stays_on_a_channel_that_is_clear() {
    let scratch = Scratch::new();
    scratch.write("c.csv", capture());
    let rows = scratch.run("advise c.csv --format csv");
    let chosen = &column(&rows, 2)[130..];
    assert!(chosen.iter().all(|channel| channel == &chosen[0]), "{chosen:?}");
    assert!(scratch.run("advise c.csv").contains(&format!("use next: {}\n", chosen[0])));
}

#[test]
fn a_users_labels_stay_text() {
    let scratch = Scratch::new();
    let header = "jammer_=1+1,jammer_@x,\"jammer_<b>\"\"$a$\u{1}\",policy\n";
    scratch.write("t.csv", header.to_owned() + &"1,0,0,=cmd()\n0,1,1,+x\n".repeat(50));
    scratch.run("train t.csv --batches 20 -o m");
    for command in ["recognize", "advise", "evaluate"] {
        let table = scratch.run(&format!("{command} t.csv --model m --format csv"));
        assert!(table.contains("=cmd()"), "{table}");
        assert!(
            !table
                .split([',', '\n'])
                .any(|cell| cell.trim_matches('"').starts_with(['=', '+', '@']))
        );
    }
    let lines = scratch.run("advise t.csv --model m --format jsonl");
    let first: serde_json::Value = serde_json::from_str(lines.lines().next().unwrap()).unwrap();
    assert_eq!(first["map"], serde_json::json!(["=1+1", "@x", "<b>\"$a$\u{1}"]));
    scratch.run("recognize t.csv --plot t.svg");
    let svg = String::from_utf8(scratch.read("t.svg")).unwrap();
    assert!(svg.contains("&lt;b&gt;") && svg.contains("$a$") && !svg.contains('\u{1}'));
}

#[test]
fn a_live_input_is_answered_slot_by_slot() {
    for command in ["recognize", "advise"] {
        let scratch = Scratch::new();
        let mut child = scratch
            .command(&format!("{command} - --format jsonl"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut input = child.stdin.take().unwrap();
        let mut output = BufReader::new(child.stdout.take().unwrap()).lines();
        let mut answered = 0;
        for (slots, line) in capture().lines().take(40).enumerate() {
            writeln!(input, "{line}").unwrap();
            while slots >= 16 && answered < slots {
                let line: serde_json::Value =
                    serde_json::from_str(&output.next().unwrap().unwrap()).unwrap();
                assert!(
                    line["slot"] == answered && (answered < 20 || line["policy"] == "sweeping")
                );
                answered += 1;
            }
        }
        drop(input);
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn the_listed_features_are_the_columns_that_encode_writes() {
    let scratch = Scratch::new();
    scratch.run("train --encoding paper --batches 1 -o paper");
    scratch.run("simulate --slots 10 -o t.csv");
    for (model, first, count) in [("", "size_jammed", 76), (" --model paper", "user_1", 24)] {
        let listing = scratch.run(&format!("encode --list-features{model}"));
        let names = column(&listing, 1);
        assert_eq!((names[0], names.len()), (first, count));
        scratch.run(&format!("encode t.csv -o x.npy{model}"));
        assert!(scratch.read("x.npy").starts_with(&jamscope::io::npy::header("<f4", 10, count)));
    }
    for incomplete in ["encode", "encode t.csv", "encode -o x.npy", "encode t.csv --list-features"]
    {
        assert_eq!(
            scratch.command(incomplete).output().unwrap().status.code(),
            Some(2),
            "{incomplete}"
        );
    }
}

#[test]
fn defend_compares_the_five_strategies() {
    let table = Scratch::new().run("defend --users 4 --decoys 1 --runs 2 --format csv");
    assert!(table.starts_with("strategy,delivered,"));
    assert_eq!(column(&table, 0), ["random", "blacklist", "avoid-all", "recognised", "oracle"]);
    let delivered: Vec<f64> =
        column(&table, 1).iter().map(|share| share.parse().unwrap()).collect();
    assert!(
        delivered[1] < delivered[0]
            && delivered[0] < delivered[2]
            && delivered[2] < delivered[3]
            && delivered[4] < 1.0
    );
}

#[test]
fn a_scenario_file_is_overridden_by_flags() {
    let scratch = Scratch::new();
    scratch.write("s.toml", "\u{feff}channels = 4\r\nusers = 1\r\npolicies = [{ name = 'idle' }]\r\ntraffic.hidden = true\r\n");
    scratch.run("simulate --scenario s.toml --channels 2 --slots 1 -o t.csv");
    assert_eq!(scratch.read("t.csv"), b"slot,jammer_1,jammer_2,policy\n0,0,0,idle\n");
}
