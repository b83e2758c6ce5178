//! The `tilemap` component.

use crate::assets::{MapRef, MaterialRef};
use crate::platform::Color;
use glam::Vec2;
use serde::{Deserialize, Serialize};

/// Shows a map with its origin at the entity's position, makes its tiles solid and spawns its objects. The map
/// follows the entity's scale, and does not turn.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tilemap {
    /// A Tiled map. A tileset gives an empty map of one layer, for code to fill.
    pub map: MapRef,
    /// Columns and rows, in place of the map's own. A map made from a tileset needs them.
    pub size: Option<[u16; 2]>,
    /// The draw layer of the map's layers. A Tiled layer's `layer` property is added to it.
    pub layer: i16,
    /// Multiplies every pixel.
    pub tint: Color,
    /// A look from `materials/`.
    pub material: MaterialRef,
    /// Whether it is drawn at all.
    pub visible: bool,
    /// Leaves out its image layers and objects.
    pub tiles_only: bool,
    /// Whether layers scroll by their parallax factors.
    pub parallax: bool,
    /// Whether bodies, paths and queries meet it.
    pub collides: bool,
    /// Kept by the engine.
    pub progress: MapProgress,
}

/// How far a map has got.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MapProgress {
    /// The clock of its animated tiles, which stands still with its scene.
    pub(crate) ticks: u32,
    /// Whether its objects have been spawned.
    pub(crate) populated: bool,
    /// Where it stood, and its scale, when physics last ran. They serve while transforms cannot be read.
    pub(crate) stood: Option<[Vec2; 2]>,
}

impl Tilemap {
    /// Shows a map as it was drawn.
    pub fn new(map: impl Into<MapRef>) -> Self {
        Self { map: map.into(), ..Self::default() }
    }

    /// An empty map of so many columns and rows, to fill with the tiles of a tileset in `maps/`.
    pub fn blank(tileset: impl Into<MapRef>, size: [u16; 2]) -> Self {
        Self { size: Some(size), ..Self::new(tileset) }
    }
}

impl Default for Tilemap {
    fn default() -> Self {
        Self {
            map: MapRef::NONE,
            size: None,
            layer: 0,
            tint: Color::WHITE,
            material: MaterialRef::NONE,
            visible: true,
            tiles_only: false,
            parallax: true,
            collides: true,
            progress: MapProgress::default(),
        }
    }
}
