//! How state names things: a 64-bit hash of a kind and an id. In JSON each is written as its id.

use crate::json::ID_PREFIX;
use bytemuck::{Pod, Zeroable};
use core::fmt;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use xxhash_rust::const_xxh64::xxh64;

macro_rules! kinds {
    ($($(#[$doc:meta])* $kind:ident $type:ident $name:literal in $folder:literal $endings:expr;)*) => {
        /// What an id stands for. Files load in this order, so that all the frames wanted from a picture are
        /// known before it is decoded.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum AssetKind {
            $($(#[$doc])* $kind,)*
        }

        impl AssetKind {
            /// Every kind.
            pub const ALL: &[Self] = &[$(Self::$kind),*];

            /// The kind's name in messages.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$kind => $name,)* }
            }

            const fn seed(self) -> u64 {
                match self { $(Self::$kind => const { xxh64($name.as_bytes(), 0) },)* }
            }

            /// The folder that holds files of this kind. A kind that is only a name has no endings.
            pub const fn folder_and_endings(self) -> (&'static str, &'static [&'static str]) {
                match self { $(Self::$kind => ($folder, &$endings),)* }
            }

            #[inline]
            pub(crate) fn from_name(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$kind),)*
                    _ => None,
                }
            }
        }

        $(
            $(#[$doc])*
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
            #[repr(transparent)]
            pub struct $type(u64);

            impl $type {
                /// Names nothing. Written `null` or `""`.
                pub const NONE: Self = Self(0);

                /// The one with this id.
                pub const fn new(id: &str) -> Self {
                    Self(AssetId::new(AssetKind::$kind, id).hash)
                }

                /// Whether it names nothing.
                pub const fn is_none(self) -> bool {
                    self.0 == 0
                }

                /// The hash of its kind and id.
                pub const fn hash(self) -> u64 {
                    self.0
                }
            }

            impl From<$type> for AssetId {
                fn from(id: $type) -> Self {
                    Self { kind: AssetKind::$kind, hash: id.0 }
                }
            }

            impl From<&str> for $type {
                fn from(id: &str) -> Self {
                    Self::new(id)
                }
            }

            impl<'a> From<&'a str> for Named<'a, $type> {
                fn from(text: &'a str) -> Self {
                    Self { id: $type::new(text), text: Some(text) }
                }
            }

            impl From<$type> for Named<'_, $type> {
                fn from(id: $type) -> Self {
                    Self { id, text: None }
                }
            }

            impl Serialize for $type {
                #[inline]
                fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                    serializer.serialize_newtype_struct(concat!("$brimful:", $name), &self.0)
                }
            }

            impl<'de> Deserialize<'de> for $type {
                #[inline]
                fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                    deserializer.deserialize_newtype_struct(concat!("$brimful:", $name), Hashing(AssetKind::$kind)).map(Self)
                }
            }
        )*
    };
}

const _: () = assert!(matches!(ID_PREFIX.as_bytes(), b"$brimful:"));

kinds! {
    /// An archetype: `archetypes/ID.json`.
    Archetype ArchetypeRef "archetype" in "archetypes" [".json"];
    /// A state machine: `machines/ID.json`.
    Machine MachineRef "machine" in "machines" [".json"];
    /// A Tiled map: `maps/ID.tmj` or `.json`. A tileset, `.tsj` or `.json`, is an empty map with all its tiles.
    Map MapRef "map" in "maps" [".tmj", ".json", ".tsj"];
    /// A set of clips: `animations/ID.json`.
    Animations AnimationsRef "animations" in "animations" [".json"];
    /// A look: `materials/ID.json`.
    Material MaterialRef "material" in "materials" [".json"];
    /// A font: `fonts/ID.ttf`, `.otf`, `.ttc` or `.fnt`, or a list of fonts in `fonts/ID.json`.
    Font FontRef "font" in "fonts" [".ttf", ".otf", ".ttc", ".fnt", ".json"];
    /// A sprite sheet: `sprites/ID.json`.
    Sheet SheetRef "sheet" in "sprites" [".json"];
    /// A picture: `sprites/ID.png`, or a texture made by code.
    Image ImageRef "image" in "sprites" [".png"];
    /// A sound effect: `sounds/ID.wav` or `.ogg`.
    Sound SoundRef "sound" in "sounds" [".wav", ".ogg"];
    /// Streamed music: `sounds/ID.ogg` or `.wav`.
    Music MusicRef "music" in "sounds" [".ogg", ".wav"];
    /// A scene: `scenes/ID.json`. Naming one checks that it exists, and loads nothing.
    Scene SceneRef "scene" in "scenes" [".json"];
    /// A frame of the sheet named by the field before it.
    Frame FrameName "frame" in "" [];
    /// A clip of the animations named by the field before it.
    Clip ClipName "clip" in "" [];
    /// Any text from JSON, such as an entity's name or a line of dialogue.
    Name Name "name" in "" [];
}

impl AssetKind {
    /// The kind and id of the file at `path`, by its folder and ending.
    pub fn of_path(path: &str) -> Option<(Self, &str)> {
        Self::ALL.iter().find_map(|&kind| Some((kind, kind.id_of(path)?)))
    }

    /// The id of the file at `path`, if it is of this kind.
    pub fn id_of(self, path: &str) -> Option<&str> {
        let (folder, endings) = self.folder_and_endings();
        let name = path.strip_prefix(folder)?.strip_prefix('/')?;
        endings.iter().find_map(|ending| name.strip_suffix(ending))
    }
}

/// An id of any kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AssetId {
    /// What it stands for.
    pub kind: AssetKind,
    /// 0 names nothing.
    pub hash: u64,
}

impl AssetId {
    /// Hashes `id`. Saves hold these hashes, so the recipe never changes.
    pub const fn new(kind: AssetKind, id: &str) -> Self {
        let hash = if id.is_empty() { 0 } else { xxh64(id.as_bytes(), kind.seed()) };
        Self { kind, hash }
    }
}

/// An id as code gives it: text, or a reference from a component. Text lets an error say what was meant.
#[derive(Clone, Copy, Debug)]
pub struct Named<'a, R> {
    pub(crate) id: R,
    pub(crate) text: Option<&'a str>,
}

impl<'a, R: Copy + Into<AssetId>> Named<'a, R> {
    /// The kind and id for a message, such as `image "boss"`.
    pub(crate) fn describe(self, assets: &'a super::Assets) -> impl fmt::Display {
        let AssetId { kind, hash } = self.id.into();
        fmt::from_fn(move |f| match self.text.or_else(|| assets.text(self.id)) {
            Some(text) => write!(f, "{} {text:?}", kind.name()),
            None if hash == 0 => write!(f, "{} \"\"", kind.name()),
            None => write!(f, "the {} with hash {hash:016x}", kind.name()),
        })
    }
}

/// One key for a part of an asset, such as a frame of a sheet.
#[inline]
pub(crate) const fn mix(asset: u64, part: u64) -> u64 {
    asset ^ part.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
}

struct Hashing(AssetKind);

impl<'de> de::Visitor<'de> for Hashing {
    type Value = u64;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a name in double quotes")
    }

    #[inline]
    fn visit_newtype_struct<D: Deserializer<'de>>(self, deserializer: D) -> Result<u64, D::Error> {
        deserializer.deserialize_any(self)
    }

    #[inline]
    fn visit_str<E>(self, id: &str) -> Result<u64, E> {
        Ok(AssetId::new(self.0, id).hash)
    }

    #[inline]
    fn visit_u64<E>(self, hash: u64) -> Result<u64, E> {
        Ok(hash)
    }

    fn visit_unit<E>(self) -> Result<u64, E> {
        Ok(0)
    }
}
