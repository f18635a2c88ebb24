//! A source of frames from outside the library, and the notes on what it gives.

use jamscope::data::Reader;
use jamscope::sense::Settings;
use jamscope::{
    ChannelPlan, Content, Error, Frame, FrameSource, Model, Note, Notes, Recognizer, Schedule,
    SourceError, Transmission,
};

/// A receiver on channels 11 to 18, with a carrier on 13. After its slots it ends, or fails.
struct Receiver {
    plan: ChannelPlan,
    content: Content,
    indices: std::vec::IntoIter<u64>,
    fails: bool,
}

fn receiver(indices: impl IntoIterator<Item = u64>) -> Receiver {
    Receiver {
        plan: ChannelPlan::new(11..=18).unwrap(),
        content: Content::Powers,
        indices: Vec::from_iter(indices).into_iter(),
        fails: false,
    }
}

impl FrameSource for Receiver {
    fn plan(&self) -> &ChannelPlan {
        &self.plan
    }

    fn content(&self) -> Content {
        self.content
    }

    fn next_frame(&mut self) -> Result<Option<Frame<'_>>, SourceError> {
        const DB: [f32; 8] = [-90.0, -91.0, -50.0, -90.0, -89.0, -90.0, -91.0, -90.0];
        match self.indices.next() {
            None if self.fails => Err("the receiver was unplugged".into()),
            index => Ok(index.map(|index| Frame::of_powers(index, &DB))),
        }
    }
}

/// The last verdict, and the notes.
fn diagnose(source: Receiver, settings: Settings) -> Result<(String, Vec<Note>), Error> {
    let mut reader = Reader::from_source(source, settings)?;
    let mut notes = Notes::new(Model::builtin(), reader.header());
    let mut policy = String::new();
    Recognizer::read(Model::builtin(), &mut reader, |row, verdict| {
        notes.push(row, verdict);
        verdict.policy().clone_into(&mut policy);
        Ok::<_, Error>(())
    })?;
    Ok((policy, notes.list(reader.levels())))
}

fn scheduled(transmissions: impl Iterator<Item = Transmission>) -> Settings {
    let mut settings = Settings::default();
    settings.schedule = Some(transmissions.collect::<Schedule>());
    settings
}

#[test]
fn any_source_gets_verdicts_and_typed_notes() {
    let notes = |indices: Vec<u64>, settings| diagnose(receiver(indices), settings).unwrap().1;
    let sent = |slots| (0..slots).map(|slot| Transmission::new(slot, 4 + slot as usize % 4));
    let acknowledged = |slots| scheduled(sent(slots).map(|sent| sent.with_outcome(true)));
    let whole = || (0..100).collect();

    assert_eq!(diagnose(receiver(0..100), acknowledged(100)).unwrap(), ("combat".into(), vec![]));
    assert_eq!(notes(whole(), Settings::default()), [Note::NoSchedule]);
    assert_eq!(notes(whole(), scheduled(sent(100))), [Note::OwnChannelsUnobserved]);
    assert_eq!(notes(whole(), acknowledged(30)), [Note::PartialSchedule { slots: 70 }]);
    assert_eq!(notes(vec![0, 1, 5], acknowledged(2)), [Note::TooShort { slots: 3 }, Note::Gaps]);
}

#[test]
fn the_slots_before_a_failure_are_not_lost() {
    let mut source = Receiver { fails: true, ..receiver(0..5) };
    let mut reader = Reader::from_source(&mut source, Settings::default()).unwrap();
    for index in 0..5 {
        let row = reader.next_row().unwrap().unwrap();
        assert!(row.index == index && row.slot.jammed.iter().eq([2]));
    }
    let error = reader.next_row().unwrap_err();
    assert!(matches!(error, Error::Source(_)) && error.to_string() == "the receiver was unplugged");
}

#[test]
fn a_source_that_breaks_its_word_is_refused() {
    let refusal = |source, settings| diagnose(source, settings).unwrap_err().to_string();
    let of_bits = || Receiver { content: Content::JammerBits, ..receiver(0..5) };
    let narrow = Receiver { plan: ChannelPlan::numbered(7).unwrap(), ..receiver(0..5) };
    assert!(refusal(narrow, Settings::default()).contains("8 channels, where the band has 7"));
    assert!(refusal(of_bits(), Settings::default()).contains("another kind of readings"));
    assert!(refusal(of_bits(), scheduled([].into_iter())).starts_with("a schedule does not apply"));
    assert_eq!(refusal(receiver([]), Settings::default()), "there are no slots");
}
