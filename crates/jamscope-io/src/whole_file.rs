//! Writing a file whole or not at all.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use crate::Error;

/// Lets `write` fill a temporary file, and puts it at `path` only if that succeeds.
///
/// # Errors
/// Whatever `write` returns, or a failure of the file system.
pub fn write_whole<T, E: From<Error>>(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<std::fs::File>) -> Result<T, E>,
) -> Result<T, E> {
    let named = |error: io::Error| Error::from(error).in_file(path);
    // Renaming onto a link, or onto a device such as /dev/stdout, would replace it.
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let (file, temporary) = if target.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        (std::fs::File::create(path).map_err(named)?, None)
    } else {
        let folder = target.parent().unwrap_or(Path::new(""));
        // `create_new` gives the usual permissions, where tempfile's own would be private.
        let made = tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path));
        let (file, temporary) = made.map_err(named)?.into_parts();
        (file, Some(temporary))
    };
    let mut out = BufWriter::with_capacity(1 << 16, file);
    let result = write(&mut out)?;
    out.flush().map_err(named)?;
    if let Some(temporary) = temporary {
        temporary.persist(&target).map_err(|failure| named(failure.error))?;
    }
    Ok(result)
}

/// Writes a file whole or not at all.
///
/// # Errors
/// If the file system fails. The error names the file.
pub fn write_bytes(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    write_whole(path, |out| out.write_all(bytes).map_err(|error| Error::from(error).in_file(path)))
}
