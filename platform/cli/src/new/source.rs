//! Where a new crate gets Brimful. It is on no registry, so that is wherever this command came from.

use anyhow::{Context, Result, bail};
use serde_json::Value;
use std::fmt;
use std::path::{Path, PathBuf};

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Every crate that a game builds, with its folder in a checkout.
const CRATES: [(&str, &str); 6] = [
    ("brimful-cli", "platform/cli"),
    ("brimful-desktop", "platform/desktop"),
    ("brimful-editor", "platform/editor"),
    ("brimful-engine", "engine"),
    ("brimful-framebuffer", "platform/framebuffer"),
    ("brimful-host", "platform/host"),
];

#[derive(Debug, PartialEq)]
pub enum Source {
    Git {
        url: String,
        commit: Option<String>,
    },
    Checkout(PathBuf),
    /// The folder into which those of `cargo package` were unpacked.
    Packages(PathBuf),
}

impl Source {
    pub fn of_this_command() -> Result<Self> {
        // `cargo install` keeps a record beside `bin`, which alone has the URL.
        let record = std::env::current_exe()
            .and_then(std::fs::canonicalize)
            .and_then(|exe| std::fs::read(exe.with_file_name("../.crates2.json")));
        // Cargo marks the checkouts in its cache, and deletes them when they have not been used for a while.
        let built_in = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().skip(1).take(2);
        let lasting = || built_in.filter(|root| !root.join(".cargo-ok").exists()).find_map(Self::in_folder);
        record.ok().and_then(|record| Self::in_record(&record)).or_else(lasting).context(
            "the source that this command was built from cannot be found: \
             give Brimful's git URL or folder with --engine",
        )
    }

    /// What `--engine` says.
    pub fn named(name: &Path) -> Result<Self> {
        match name.to_str().filter(|name| name.contains("://")) {
            Some(url) => Ok(Self::git(url)),
            None if !name.is_dir() => {
                bail!(
                    "--engine {}: this is neither a folder nor a URL, such as ssh://git@HOST/PATH",
                    name.display()
                )
            }
            None => Self::in_folder(&std::path::absolute(name)?).with_context(|| {
                format!(
                    "--engine {}: this has neither a checkout of Brimful nor its packages, unpacked",
                    name.display()
                )
            }),
        }
    }

    fn git(url: &str) -> Self {
        let (url, commit) =
            url.split_once('#').map_or((url, None), |(url, commit)| (url, Some(commit.into())));
        Self::Git { url: url.into(), commit }
    }

    /// Each key is like `brimful 0.1.0 (git+URL?branch=main#COMMIT)`.
    fn in_record(record: &[u8]) -> Option<Self> {
        let (record, start) =
            (serde_json::from_slice::<Value>(record).ok()?, format!("brimful {VERSION} (git+"));
        let mut installs = record["installs"].as_object()?.keys();
        let (url, commit) =
            installs.find_map(|key| key.strip_prefix(&start)?.strip_suffix(')')?.rsplit_once('#'))?;
        Some(Self::Git { url: without_secrets(url.split('?').next()?)?, commit: Some(commit.into()) })
    }

    fn in_folder(root: &Path) -> Option<Self> {
        [Self::Checkout(root.into()), Self::Packages(root.into())].into_iter().find(|source| {
            CRATES
                .iter()
                .all(|(name, _)| source.folder(name).is_some_and(|it| it.join("Cargo.toml").exists()))
        })
    }

    fn folder(&self, name: &str) -> Option<PathBuf> {
        match self {
            Self::Git { .. } => None,
            Self::Checkout(root) => CRATES.iter().find(|it| it.0 == name).map(|it| root.join(it.1)),
            Self::Packages(root) => Some(root.join(format!("{name}-{VERSION}"))),
        }
    }

    /// The keys of a dependency on one crate, in TOML.
    pub fn keys(&self, name: &str) -> Result<String> {
        Ok(match (self, self.folder(name).unwrap_or_default()) {
            (Self::Git { url, commit: None }, _) => format!("git = {}", quoted(url)),
            (Self::Git { url, commit: Some(commit) }, _) => {
                format!("git = {}, rev = {}", quoted(url), quoted(commit))
            }
            (_, folder) => {
                let text = folder.to_str().with_context(|| format!("{} is not UTF-8", folder.display()))?;
                format!("path = {}", quoted(text))
            }
        })
    }

    /// What else the manifest needs, in TOML.
    pub fn patches(&self) -> Result<String> {
        let Self::Packages(_) = self else { return Ok(String::new()) };
        let lines = CRATES.iter().map(|(name, _)| Ok(format!("{name} = {{ {} }}\n", self.keys(name)?)));
        let lines = lines.collect::<Result<String>>()?;
        Ok(format!("\n# Packages name each other by version alone.\n[patch.crates-io]\n{lines}"))
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Git { url, .. } => f.write_str(url),
            Self::Checkout(root) | Self::Packages(root) => root.display().fmt(f),
        }
    }
}

/// A manifest is shared, and a URL that was typed once may hold a password or a token. SSH needs its user.
fn without_secrets(url: &str) -> Option<String> {
    let (scheme, rest) = url.split_once("://")?;
    let Some((login, _)) = rest.split('/').next()?.rsplit_once('@') else { return Some(url.into()) };
    let user = if scheme == "ssh" { format!("{}@", login.split(':').next()?) } else { String::new() };
    Some(format!("{scheme}://{user}{}", &rest[login.len() + 1..]))
}

/// A JSON string is a TOML one, but for the one control character that JSON leaves bare.
fn quoted(text: &str) -> String {
    Value::from(text).to_string().replace('\x7f', "\\u007f")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn recorded(source: &str) -> Option<Source> {
        let installs =
            ["brimful-tool 1.0.0 (git+file:///other#11)".into(), format!("brimful {VERSION} ({source})")];
        let installs = Value::from_iter(installs.map(|key| (key, Value::Null)));
        Source::in_record(serde_json::json!({"installs": installs}).to_string().as_bytes())
    }

    #[test]
    fn the_record_gives_the_url_and_the_commit_and_no_secret() {
        for (source, url) in [
            ("git+file:///a%20b/c@d#ab12", "file:///a%20b/c@d"),
            ("git+https://example.invalid/x.git?branch=next#ab12", "https://example.invalid/x.git"),
            ("git+https://token@example.invalid/x#ab12", "https://example.invalid/x"),
            ("git+ssh://git:secret@example.invalid:22/x#ab12", "ssh://git@example.invalid:22/x"),
        ] {
            assert_eq!(recorded(source), Some(Source::Git { url: url.into(), commit: Some("ab12".into()) }));
        }
        assert_eq!(recorded("path+file:///checkout"), None);
    }
}
