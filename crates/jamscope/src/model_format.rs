//! A model as a safetensors file: five tensors, and one entry of JSON metadata.

use std::sync::LazyLock;

use jamscope_data::Encoding;
use jamscope_kernel::{Part, Shape, Weights};
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde::{Deserialize, Serialize};

use crate::{Error, Memory, Model};

const FORMAT_VERSION: u32 = 1;
const METADATA_KEY: &str = "jamscope";

#[derive(Serialize, Deserialize)]
struct Metadata {
    format_version: u32,
    encoding: String,
    encoding_version: u32,
    window: Option<usize>,
    classes: Vec<String>,
    #[serde(default)]
    training: serde_json::Value,
}

/// Read first and alone, since a later format may change any other field.
#[derive(Deserialize)]
struct Versioned {
    format_version: u32,
}

fn tensor_name(part: Part) -> &'static str {
    match part {
        Part::Input => "gru.input",
        Part::Recurrent => "gru.recurrent",
        Part::Bias => "gru.bias",
        Part::Head => "head.weight",
        Part::HeadBias => "head.bias",
    }
}

fn malformed(cause: impl std::fmt::Display) -> Error {
    Error::Malformed(cause.to_string())
}

pub(crate) fn little_endian(values: impl IntoIterator<Item = f32>) -> Vec<u8> {
    values.into_iter().flat_map(f32::to_le_bytes).collect()
}

impl Model {
    /// The model that comes with the crate. It is relational, knows the paper's five policies and
    /// `idle`, and was trained on simulation alone, for 6 to 256 channels.
    pub fn builtin() -> &'static Self {
        static MODEL: LazyLock<Model> = LazyLock::new(|| {
            Model::from_bytes(include_bytes!("../models/builtin.safetensors"))
                .expect("a test loads it")
        });
        &MODEL
    }

    /// Reads a model file's bytes.
    ///
    /// # Errors
    /// If they are cut short, are not a jamscope model, come from a later release, or hold weights
    /// that are not finite or do not fit together.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let (_, header) = SafeTensors::read_metadata(bytes).map_err(Error::NotSafetensors)?;
        let json = header
            .metadata()
            .as_ref()
            .and_then(|entries| entries.get(METADATA_KEY))
            .ok_or(Error::Foreign)?;
        let Versioned { format_version } = serde_json::from_str(json).map_err(malformed)?;
        if format_version != FORMAT_VERSION {
            return Err(Error::FormatVersion { found: format_version, known: FORMAT_VERSION });
        }
        let metadata: Metadata = serde_json::from_str(json).map_err(malformed)?;
        let encoding = Encoding::find(&metadata.encoding, metadata.encoding_version)?;

        let tensors = SafeTensors::deserialize(bytes).map_err(Error::NotSafetensors)?;
        let tensor = |part| tensors.tensor(tensor_name(part)).map_err(malformed);
        let rows = |part| tensor(part).map(|tensor| tensor.shape().first().copied().unwrap_or(0));
        let shape = Shape::new(rows(Part::Input)?, rows(Part::Recurrent)?, metadata.classes.len())?;
        let mut values = Vec::new();
        for part in Part::ALL {
            let tensor = tensor(part)?;
            let dims = <[usize; 2]>::from(shape.dims(part));
            if tensor.dtype() != Dtype::F32 || tensor.shape() != dims {
                let name = tensor_name(part);
                let dtype = tensor.dtype();
                let found = tensor.shape();
                return Err(malformed(format!("{name} is {dtype} {found:?}, not F32 {dims:?}")));
            }
            values.extend(tensor.data().as_chunks().0.iter().copied().map(f32::from_le_bytes));
        }
        let memory = metadata.window.map_or(Memory::Carried, Memory::Window);
        let model = Self::new(Weights::new(shape, values)?, encoding, memory, metadata.classes)?;
        Ok(model.with_training(metadata.training))
    }

    /// The bytes of a model file. Equal models give equal bytes.
    #[expect(clippy::missing_panics_doc, reason = "a model's parts always fit their shapes")]
    pub fn to_bytes(&self) -> Vec<u8> {
        let metadata = Metadata {
            format_version: FORMAT_VERSION,
            encoding: self.encoding().name().to_owned(),
            encoding_version: self.encoding().version(),
            window: if let Memory::Window(len) = self.memory() { Some(len) } else { None },
            classes: self.classes().to_vec(),
            training: self.training().clone(),
        };
        let json = serde_json::to_string(&metadata).expect("its keys are strings");
        let parts =
            Part::ALL.map(|part| (part, little_endian(self.weights().part(part).iter().copied())));
        let tensors = parts.iter().map(|(part, bytes)| {
            let dims = <[usize; 2]>::from(self.weights().shape().dims(*part));
            (
                tensor_name(*part),
                TensorView::new(Dtype::F32, dims.into(), bytes).expect("the bytes fit"),
            )
        });
        safetensors::serialize(tensors, Some([(METADATA_KEY.to_owned(), json)].into()))
            .expect("the tensors are sound")
    }
}
