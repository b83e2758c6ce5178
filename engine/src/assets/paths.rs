//! Finds the file that an exporter's file names. What the exporter wrote may use backslashes, be absolute on
//! the artist's machine or be missing, and it never leads outside the game folder.

use super::{Loading, Path};
use crate::platform::FileError;

const SEPARATORS: [char; 2] = ['/', '\\'];

impl Loading<'_> {
    /// The file that `from_file` names as `written`, which is empty if it names none. The first of these that
    /// exists wins: the path as given, its base name beside `from_file`, and `from_file`'s own name with
    /// `fallback_ending`, such as `".png"`.
    pub(crate) fn resolve_path(
        &mut self,
        from_file: &str,
        written: &str,
        fallback_ending: Option<&str>,
    ) -> Option<Path> {
        candidates(from_file, written, fallback_ending)
            .find(|path| self.files.size(path) != Err(FileError::NotFound))
    }
}

fn candidates(from_file: &str, written: &str, fallback_ending: Option<&str>) -> impl Iterator<Item = Path> {
    (0..3).filter_map(move |attempt| {
        let (folder, own_name) = from_file.rsplit_once('/').unwrap_or(("", from_file));
        match attempt {
            0 if is_absolute(written) => None,
            0 => join(folder, written),
            1 => join(folder, written.rsplit(SEPARATORS).next()?),
            _ => {
                let mut path = join(folder, own_name.rsplit_once('.').map_or(own_name, |(stem, _)| stem))?;
                path.push_str(fallback_ending?).ok().map(|()| path)
            }
        }
    })
}

/// Starts at a root, or has a drive or a scheme.
fn is_absolute(written: &str) -> bool {
    written.starts_with(SEPARATORS) || written.contains(':')
}

/// `relative` as seen from `folder`, unless it names a folder, leaves the game folder or is too long.
fn join(folder: &str, relative: &str) -> Option<Path> {
    if matches!(relative.rsplit(SEPARATORS).next()?, "" | "." | "..") {
        return None;
    }
    let mut path = Path::try_from(folder).ok()?;
    for part in relative.split(SEPARATORS) {
        match part {
            "" | "." => {}
            ".." if path.is_empty() => return None,
            ".." => path.truncate(path.rfind('/').unwrap_or(0)),
            _ => {
                if !path.is_empty() {
                    path.push('/').ok()?;
                }
                path.push_str(part).ok()?;
            }
        }
    }
    Some(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_tries(written: &str, expected: &[&str]) {
        let tried: heapless::Vec<Path, 3> = candidates("maps/cave.v2.tmj", written, Some(".png")).collect();
        assert_eq!(tried.as_slice(), expected, "{written}");
    }

    #[test]
    fn a_relative_path_is_tried_as_given_then_beside_the_file_then_by_the_files_name() {
        assert_tries(r"..\sprites\.\rock.png", &["sprites/rock.png", "maps/rock.png", "maps/cave.v2.png"]);
        assert_tries("../rock.png", &["rock.png", "maps/rock.png", "maps/cave.v2.png"]);
    }

    #[test]
    fn a_path_that_leaves_the_game_folder_is_never_tried() {
        for written in ["../../rock.png", "/art/rock.png", r"C:\art\rock.png", r"\\nas\rock.png"] {
            assert_tries(written, &["maps/rock.png", "maps/cave.v2.png"]);
        }
    }

    #[test]
    fn a_missing_path_leaves_only_the_fallback() {
        assert_tries("", &["maps/cave.v2.png"]);
        assert_tries("..", &["maps/cave.v2.png"]);
        assert_eq!(candidates("maps/cave.tmj", "", None).count(), 0);
    }
}
