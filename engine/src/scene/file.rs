//! A scene's file.

use super::Loader;
use super::entities::Spawner;
use crate::assets::{AssetId, AssetKind, Loading, MaterialRef, Request};
use crate::json::{Document, Failed, Value};
use crate::platform::Color;

/// How many of a scene's layers can sort by y.
const MAX_Y_SORTED: usize = 16;

/// How a scene is drawn.
#[derive(Clone, Debug, Default)]
pub(crate) struct Look {
    /// Black unless it is given, or clear if the scenes below are shown.
    pub background: Option<Color>,
    pub show_below: bool,
    /// Applied to the whole screen.
    pub grade: MaterialRef,
    pub y_sorted_layers: heapless::Vec<i16, MAX_Y_SORTED>,
}

impl Loader<'_> {
    /// Spawns a scene's entities, and queues its `preload` list. Faults are left in the load's record.
    pub(super) fn read_scene(&mut self, scene: AssetId) -> Result<Look, Failed> {
        let (world, scratch) = (&*self.world, &*self.scratch);
        self.loading.with_document(scene, scratch, |loading, document| {
            let spawner =
                Spawner::new(world, scene, scratch).map_err(|short| loading.shortfall(scene, short))?;
            read(loading, spawner, &document)
        })
    }
}

fn read(
    loading: &mut Loading<'_>,
    mut spawner: Spawner<'_>,
    document: &Document<'_>,
) -> Result<Look, Failed> {
    let mut look = Look::default();
    let read = document.read(|top| {
        top.object(|key, value| match key.text {
            "background" => value.read().map(|color| look.background = Some(color)),
            "show_below" => value.read().map(|show| look.show_below = show),
            "grade" => {
                let asset = loading.read_id(AssetKind::Material, value)?;
                look.grade = bytemuck::cast(asset.hash);
                loading.request(Request::whole(asset))
            }
            "y_sort" => value.array(|layer| {
                let offset = layer.offset();
                let too_many = |_| {
                    document.fault(offset, format_args!("this is over the limit of {MAX_Y_SORTED} layers"))
                };
                look.y_sorted_layers.push(layer.read()?).map_err(too_many)
            }),
            "preload" => read_preload(value, |kind, id, offset| {
                let asset = loading.note_id(document, kind, id, offset)?;
                loading.request(Request::whole(asset))
            }),
            "entities" => value.array(|entity| spawner.spawn(loading, entity)),
            _ => Err(value
                .unknown_key(key, ["background", "entities", "grade", "preload", "show_below", "y_sort"])),
        })
    });
    let linked = if document.stopped() { Err(Failed) } else { spawner.link(loading, document) };
    read.and(linked).map(|()| look)
}

/// Reads a list of paths such as `sprites/coin.png`, and gives each one's kind, id and offset.
pub(crate) fn read_preload(
    list: Value<'_, '_>,
    mut each: impl FnMut(AssetKind, &str, usize) -> Result<(), Failed>,
) -> Result<(), Failed> {
    list.array(|value| {
        let (document, (path, offset)) = (value.document(), value.located()?);
        match AssetKind::of_path(path) {
            Some((kind, id)) => each(kind, id, offset),
            None => Err(document.fault(
                offset,
                format_args!("expected an asset's path, such as \"sprites/coin.png\", found {path:?}"),
            )),
        }
    })
}
