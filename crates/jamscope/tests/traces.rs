//! Traces and matrices: round trips, files as people save them, and files that are refused.

use jamscope::data::{Header, Options, Reader, Trace};
use jamscope::io::{self, Cause, Format, Writer, npy, write_whole};
use jamscope::sim::{Params, Scenario, Seed, Sensing};
use jamscope::{ChannelPlan, Content, Error};
use proptest::prelude::*;

fn read(bytes: impl AsRef<[u8]>) -> Result<(Header, Trace), Error> {
    let mut reader = Reader::new(bytes.as_ref(), &Options::default())?;
    Ok((reader.header().clone(), reader.read_to_end()?))
}

fn write(trace: &Trace, format: Format) -> Result<Vec<u8>, io::Error> {
    let plan = ChannelPlan::numbered(trace.slots[0].channels())?;
    let mut writer = Writer::new(Vec::new(), format, &plan, &trace.classes)?;
    for (slot, label) in trace.slots.iter().zip(&trace.labels) {
        writer.write(slot, label.map(usize::from))?;
    }
    writer.finish()
}

const CLEAN: &str = "slot,user_11,user_12,jammer_11,jammer_12,policy\n0,1,0,0,1,fast-reactive\n1,0,1,1,,combat\n2,,,,,\n";
const TRACE: Format = Format::Trace { has_users: true };
const MATRIX: &str = "1,0,0,1,3\n0,1,1,1,5\n";

proptest! {
    #[test]
    fn every_format_round_trips(channels in 1..70_usize, slots in 1..30_usize, seed: u64, labelled: bool, holes: bool) {
        let sensing = if holes { Sensing { unobserved: 0.3, lost: 0.3, ..Sensing::default() } } else { Sensing::default() };
        let params = Params { channels, users: 1, width: 1, switch_every: 3, sensing, ..Params::default() };
        let mut trace = Trace::simulate(&Scenario::new(params).unwrap(), Seed::new(seed), slots);
        if !labelled {
            trace.labels = vec![None; slots];
            trace.classes = Vec::new();
        }
        let formats = [TRACE, Format::Matrix, Format::Npy { slots: slots as u64 }];
        for format in formats.into_iter().take(if holes { 1 } else { 3 }) {
            let (header, mut copy) = read(write(&trace, format)?)?;
            copy.relabel(&mut trace.classes.clone())?;
            prop_assert_eq!(header.plan, ChannelPlan::numbered(channels)?);
            prop_assert_eq!(&copy, &trace);
        }
    }

    #[test]
    fn damaged_files_never_panic(edits in proptest::collection::vec((any::<prop::sample::Index>(), "[0-9,;\n\"a-z.() -]{0,3}"), 1..6), which in 0..5_usize) {
        let array = [npy::header("|u1", 1, 3), vec![1, 0, 2]].concat();
        let sweep = "2026-01-01, 10:00:00, 100, 400, 100.0, 1, -1.0, -2.0, -3.0, -3.0\n".repeat(3);
        let mut bytes = [CLEAN.as_bytes(), MATRIX.as_bytes(), &array, sweep.as_bytes(), b"slot,1,2\n0,-90,-40\n1,,-91\n"][which].to_vec();
        for (at, text) in edits {
            let at = at.index(bytes.len());
            bytes.splice(at..=at, text.into_bytes());
        }
        match read(bytes) {
            Ok((header, trace)) => prop_assert!(trace.slots.iter().all(|slot| slot.channels() == header.labels.len())),
            Err(error) => prop_assert!(error.to_string().len() > 10),
        }
    }
}

#[test]
fn cells_mean_what_the_format_says() {
    let (header, trace) = read(CLEAN).unwrap();
    assert_eq!(
        header,
        Header::new(ChannelPlan::new([11, 12]).unwrap(), Content::UserAndJammerBits)
    );
    let sensed: Vec<_> = trace.slots.iter().map(|slot| [slot.sensed(0), slot.sensed(1)]).collect();
    assert_eq!(sensed, [[Some(false), Some(true)], [Some(true), None], [None, None]]);
    assert_eq!(trace.slots.iter().map(|slot| slot.users.words()[0]).collect::<Vec<_>>(), [1, 2, 0]);
    assert_eq!(
        (trace.labels, trace.classes),
        (vec![Some(0), Some(1), None], vec!["fast-reactive".into(), "combat".into()])
    );
    assert_eq!(
        read(MATRIX).unwrap().1.to_matrix().unwrap(),
        ndarray::array![[1, 0, 0, 1, 3], [0, 1, 1, 1, 5]]
    );
}

#[test]
fn traces_as_people_save_them_read_the_same() {
    let utf16: Vec<u8> =
        format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(read(utf16).unwrap(), read(CLEAN).unwrap());
    for text in [
        format!("\u{feff}{CLEAN}"),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', ",\n\n,,\n"),
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', " , "),
        CLEAN.replace(',', ";").replace(";1;", ";1,0;"),
        CLEAN.replace(",1,", ",1.0,").replace(",0,", ",FALSE,").replace(",,,,,", ",nan,nan,NaN,nan,"),
        CLEAN.to_uppercase().replace(['_', '-'], " "),
        CLEAN.replace("fast-reactive", "3").replace("combat", "CJ").replace("2,,,,,", "2"),
        CLEAN.trim_end().into(),
        format!("Jammer test 3; lab,,\n\n# by day\n{CLEAN}"),
        ",note,policy,jammer_11,jammer_12,user_12,user_11,slot\n0,\"a, b\",3,0,1,0,1,0\n1,,5,1,,1,0,1\n2,,,,,,,2\n".into(),
    ] {
        assert_eq!(read(&text).unwrap(), read(CLEAN).unwrap(), "{text}");
    }
}

#[test]
fn matrices_as_tools_save_them_read_the_same() {
    for text in [
        format!("0,1,2,3,4\n{MATRIX}"),
        ",0,1,2,3,4\n0,1,0,0,1,3\n1,0,1,1,1,5\n".into(),
        MATRIX.replace(',', ".000e+00 "),
        format!("My data\n{}", MATRIX.replace(',', ",0;")),
    ] {
        assert_eq!(read(&text).unwrap(), read(MATRIX).unwrap(), "{text}");
    }
}

#[test]
fn arrays_of_any_ordinary_type_and_order_load() {
    type Encode = fn(u8) -> Vec<u8>;
    let by_row = [1, 0, 0, 1, 3, 0, 1, 1, 1, 5];
    let types: [(&str, Encode); 7] = [
        ("|i1", |v| vec![v]),
        ("<u2", |v| u16::from(v).to_le_bytes().into()),
        (">i4", |v| i32::from(v).to_be_bytes().into()),
        ("<i8", |v| i64::from(v).to_le_bytes().into()),
        ("<f2", |v| half::f16::from(v).to_le_bytes().into()),
        ("<f4", |v| f32::from(v).to_le_bytes().into()),
        (">f8", |v| f64::from(v).to_be_bytes().into()),
    ];
    for (descr, encode) in types {
        let mut header = npy::header(descr, 2, 5);
        assert_eq!(
            read([header.clone(), by_row.map(encode).concat()].concat()).unwrap(),
            read(MATRIX).unwrap()
        );
        let at = header.windows(5).position(|word| word == b"False").unwrap();
        header[at..at + 5].copy_from_slice(b"True ");
        let by_column = (0..10).flat_map(|i| encode(by_row[i % 2 * 5 + i / 2]));
        assert_eq!(
            read(header.into_iter().chain(by_column).collect::<Vec<_>>()).unwrap(),
            read(MATRIX).unwrap()
        );
    }
    assert_eq!(
        read([npy::header("|b1", 1, 2), vec![0, 1]].concat()).unwrap(),
        read("0,1\n").unwrap()
    );
}

#[test]
fn bad_files_name_the_line_and_the_cause() {
    let array =
        |descr, rows, columns, data: &[u8]| [&npy::header(descr, rows, columns), data].concat();
    let cases: [(Vec<u8>, &str); _] = [
        ("".into(), "there are no slots"),
        ("jammer_1,jammer_2\n".into(), "there are no slots"),
        ("just some words\n".into(), "this is not a trace"),
        (
            "title\r\njammer_1,jammer_2\r\n\r\n0,1\r\n1\r\n".into(),
            "line 5: the row has 1 cells, where the first has 2",
        ),
        (
            CLEAN.replace("0,1,0,0,1", "0,1,0,2,1").into(),
            "line 2: jammer_11 is \"2\", which is not 0 or 1",
        ),
        (CLEAN.replace("0,1,0,0,1", "0,1,,0,1").into(), "line 2: user_12 is \"\""),
        (
            CLEAN.replace("combat", "0").into(),
            "line 3: policy is \"0\", which is not a policy's code",
        ),
        (CLEAN.replace("user_12", "user_13").into(), "user_13 has no jammer_13"),
        (CLEAN.replace("user_12", "note").into(), "jammer_12 has no user_12"),
        (CLEAN.replace("jammer_12", "jammer_11").into(), "two channels are both labelled 11"),
        (CLEAN.replace("policy", "jammer_on").into(), "jammer_on is not numbered"),
        (format!("{CLEAN}Total,,,,,\n").into(), "line 5: the first cell is \"Total\""),
        ("slot,jammer_1\n3,0\n2,1\n1,0\n".into(), "line 4: the slots are out of order"),
        ("slot,jammer_1\n1,0\n10,1\n100,0\n11,0\n".into(), "line 5: the slots are out of order"),
        ("slot,1,2\n0,3e-10,2e-7\n".into(), "does not look like dB"),
        ("slot,1,2\n0,0.5,0.1\n1,x,0\n".into(), "line 3: channel 1 is \"x\""),
        ("1,0,7,1,3\n".into(), "line 1: column 3 is \"7\""),
        ("-90.5,-91,-40\n-90,-91,-40\n".into(), "these look like powers"),
        ("slot,1,2\n0,-90,loud\n".into(), "line 2: channel 2 is \"loud\""),
        (vec![b'x'; 17 << 20], "longer than 16 MiB"),
        (
            (0..1025).map(|c| format!("jammer_{c},")).collect::<Vec<_>>().concat().into(),
            "1 to 1024 channels, not 1025",
        ),
        (array("|u1", u64::MAX, 3, &[0, 1, 2, 0]), "is cut short"),
        (array("|u1", 1, 1 << 40, &[]), "from 2 to 2049 columns"),
        (array("<c8", 1, 3, &[]), "holds <c8, not plain numbers"),
        (array("|u1", 1, 3, &[0, 4, 1]), "element [0, 1] is \"4\""),
    ];
    for (bytes, cause) in cases {
        let message = read(bytes).unwrap_err().to_string();
        assert!(message.contains(cause), "{message} lacks {cause}");
    }
}

#[test]
fn a_matrix_refuses_unobserved_cells() {
    let error = write(&read(CLEAN).unwrap().1, Format::Matrix).unwrap_err();
    assert!(matches!(*error.cause, Cause::Unobserved(1)));
}

#[test]
fn names_cannot_become_formulas() {
    let mut trace = read(CLEAN).unwrap().1;
    trace.classes[0] = "=cmd|' /C calc'!A0".into();
    let bytes = write(&trace, TRACE).unwrap();
    assert!(String::from_utf8_lossy(&bytes).contains(",'=cmd"));
    assert_eq!(read(bytes).unwrap().1, trace);
}

#[test]
fn a_failed_write_leaves_the_old_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("trace.csv");
    std::fs::write(&path, "old").unwrap();
    let failed = write_whole(&path, |out| {
        std::io::Write::write_all(out, &vec![0; 1 << 20])?;
        Err::<(), io::Error>(Cause::Empty.into())
    });
    assert!(failed.is_err());
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "old");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn a_power_table_that_could_be_misread_is_refused() {
    for (text, cause) in [
        ("slot,ch1,ch2\n0,23,45\n1,24,40\n", "must label its channels with plain numbers"),
        ("time,1 MHz,2 MHz,3 MHz\n10:00,23,45,50\n", "must label its channels with plain numbers"),
        ("slot,about 11,12,13\n0,-90,-91,-40\n", "\"about 11\" is not a plain number"),
        ("time,11,12\n10:00,-90,-91\nTotal,-90,-91\n", "line 3: the first cell is \"Total\""),
    ] {
        let message = read(text).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    let (header, _) = read("when,dBm,dBm,C\ntime,11,12,temp1\n10:00,-90,-91,20\n").unwrap();
    assert_eq!(header.labels, ["11", "12"]);
}
