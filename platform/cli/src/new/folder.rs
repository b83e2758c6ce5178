//! Fills a folder with all of some files or with none, and replaces nothing.

use anyhow::{Result, bail, ensure};
use std::fs;
use std::path::{Component, Path};

/// `folder` is an absolute path. It may be missing, and may hold hidden things such as `.git`.
pub fn fill(folder: &Path, files: &[(&str, Vec<u8>)]) -> Result<()> {
    let exists = |path: &Path| path.symlink_metadata().is_ok();
    let base = folder.ancestors().find(|path| exists(path)).unwrap_or(folder);
    let missing = folder.strip_prefix(base)?;
    ensure!(base.is_dir(), "{} is not a folder", base.display());
    ensure!(!missing.components().any(|part| part == Component::ParentDir), "`..` follows a missing folder");
    if base == folder {
        for entry in fs::read_dir(folder)? {
            let name = entry?.file_name();
            if !name.as_encoded_bytes().starts_with(b".")
                || files.iter().any(|(path, _)| Path::new(path).starts_with(&name))
            {
                bail!("it already holds {}, and a new game needs an empty folder", name.display());
            }
        }
    }

    // On the same disk, so that what is finished can be renamed into place.
    let stage = tempfile::tempdir_in(base)?;
    for (path, bytes) in files {
        let path = stage.path().join(missing).join(path);
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::write(path, bytes)?;
    }
    let names = fs::read_dir(&stage)?.map(|entry| Ok(entry?.file_name())).collect::<Result<Vec<_>>>()?;
    for (done, name) in names.iter().enumerate() {
        fs::rename(stage.path().join(name), base.join(name)).inspect_err(|_| {
            // Back into the stage, which is deleted. The first error is the one to report.
            names[..done].iter().for_each(|name| _ = fs::rename(base.join(name), stage.path().join(name)));
        })?;
    }
    Ok(())
}
