//! What is usual on a band, as a value that can be saved.

use jamscope_core::ChannelPlan;
use jamscope_sense::usual::Background;
use serde::{Deserialize, Serialize};

use crate::Error;

const FORMAT_VERSION: u32 = 1;

/// What a monitor has learned to be usual on a band. Give it to another as its
/// [`Baseline`](super::Baseline).
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Profile {
    /// The version of the format.
    #[serde(rename = "jamscope_profile")]
    version: u32,
    labels: Vec<String>,
    background: Background,
}

/// Read first and alone, since a later format may change any other field.
#[derive(Deserialize)]
struct Versioned {
    jamscope_profile: u32,
}

impl Profile {
    pub(super) fn new(plan: &ChannelPlan, background: Background) -> Self {
        let profile = Self { version: FORMAT_VERSION, labels: plan.labels().to_vec(), background };
        // Saving drops what was under way in the last slots, which has no place in another recording.
        Self::from_json(&profile.to_json()).unwrap_or(profile)
    }

    /// Reads what [`Self::to_json`] wrote, in this release or an earlier one.
    ///
    /// # Errors
    /// If the text is not a whole profile, or comes from a later release.
    pub fn from_json(json: &str) -> Result<Self, Error> {
        let malformed = |error: serde_json::Error| Error::Profile(error.to_string());
        let Versioned { jamscope_profile: found } =
            serde_json::from_str(json).map_err(malformed)?;
        if found != FORMAT_VERSION {
            let cause =
                format!("it has version {found}, and this release reads version {FORMAT_VERSION}");
            return Err(Error::Profile(cause));
        }
        let profile: Self = serde_json::from_str(json).map_err(malformed)?;
        if profile.background.checked_channels() != Some(profile.labels.len()) {
            return Err(Error::Profile("its numbers do not fit together".into()));
        }
        Ok(profile)
    }

    /// The profile as one line of JSON.
    #[expect(clippy::missing_panics_doc, reason = "all its keys are strings")]
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("its keys are strings")
    }

    /// What is usual on these channels, which must be the ones that it was learned on.
    pub(super) fn background_for(self, plan: &ChannelPlan) -> Result<Background, Error> {
        let described = |labels: &[String]| {
            format!("{} channels, {} to {}", labels.len(), labels[0], labels[labels.len() - 1])
        };
        let [baseline, input] = [&self.labels, plan.labels()].map(described);
        if baseline != input {
            return Err(Error::OtherBaseline { baseline, input });
        }
        match self.labels.iter().zip(plan.labels()).find(|(ours, theirs)| ours != theirs) {
            Some((ours, theirs)) => Err(Error::OtherBaseline {
                baseline: format!("channel {ours}"),
                input: format!("channel {theirs} in its place"),
            }),
            None => Ok(self.background),
        }
    }
}
