//! Loading and saving a model.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::{Error, Model};

/// Above the size of the largest network that `Shape` allows.
const MAX_BYTES: u64 = 256 << 20;

impl Model {
    /// Loads a model file.
    ///
    /// # Errors
    /// If it cannot be read, or as [`Self::from_bytes`]. The error names the file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let bytes = read(path).map_err(|error| jamscope_io::Error::from(error).in_file(path))?;
        Self::from_bytes(&bytes).map_err(|error| error.in_file(path))
    }

    /// Saves the model, whole or not at all.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        Ok(jamscope_io::write_bytes(path.as_ref(), &self.to_bytes())?)
    }
}

/// A file's bytes, or only its first few if those show that it is not safetensors.
fn read(path: &Path) -> io::Result<Vec<u8>> {
    let mut file = File::open(path)?.take(9);
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    // The JSON header follows its length.
    if bytes.get(8) == Some(&b'{') {
        file.set_limit(MAX_BYTES);
        file.read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}
