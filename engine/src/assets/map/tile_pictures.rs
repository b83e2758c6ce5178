//! Cuts the tiles that a map uses from their pictures. Each picture is decoded once.

use super::file::Reader;
use super::tileset::{Job, Need, Wanted};
use super::{Area, Piece, TileKind};
use crate::assets::{Assets, Frame, Name};
use crate::json::Failed;
use crate::memory::Shortfall;
use crate::platform::{Color, Picture};
use glam::{UVec2, Vec2};

impl Reader<'_, '_, '_> {
    pub(super) fn store_pictures(&mut self, job: &mut Job<'_, '_>) -> Result<(), Failed> {
        let shared = job.header.image;
        let written = |wanted: &Wanted<'_>| Name::new(shared.or(wanted.image).map_or("", |(path, _)| path));
        job.wanted.sort_unstable_by_key(|wanted| (written(wanted), wanted.id));
        let (job, mut result) = (&*job, Ok(()));
        for group in
            job.wanted.chunk_by(|a, b| written(a) == written(b)).take_while(|_| !job.document.stopped())
        {
            let Some((written, offset)) = shared.or(group[0].image) else {
                result = group
                    .iter()
                    .map(|wanted| job.report_missing(self.loading.assets, wanted))
                    .fold(result, Result::and);
                continue;
            };
            let path = self.find_file(job.document, offset, written, "picture", shared.map(|_| ".png"));
            let stored = path.and_then(|path| {
                self.loading.with_picture(self.asset, &path, |assets, picture| {
                    for wanted in group {
                        if !store_tile(assets, job, wanted, picture)? {
                            result = result.and(job.report_missing(assets, wanted));
                        }
                    }
                    Ok(())
                })
            });
            result = result.and(stored);
        }
        result
    }
}

/// Says whether the picture has such a tile.
fn store_tile(
    assets: &mut Assets,
    job: &Job<'_, '_>,
    wanted: &Wanted<'_>,
    picture: Picture<'_>,
) -> Result<bool, Shortfall> {
    let (header, whole) = (&job.header, UVec2::new(picture.width, picture.height));
    let (corner, size) = match (header.image, header.grid(whole)) {
        (Some(_), grid) if wanted.id >= grid.element_product() => return Ok(false),
        (Some(_), UVec2 { x: columns, .. }) => {
            let place = UVec2::new(wanted.id % columns, wanted.id / columns);
            (place * (header.tile_size + header.spacing) + header.margin, header.tile_size)
        }
        (None, _) if wanted.size.min_element() == 0 => (UVec2::ZERO, whole),
        (None, _) => (wanted.corner, wanted.size),
    };
    if (corner + size).cmpgt(whole).any() {
        return Ok(false);
    }
    let (key, frame) =
        (job.tileset.key_of(wanted.id), cut_out(assets, picture, corner, size, header.transparent)?);
    assets.table.insert(key, frame)?;
    let shapes = assets.table.get::<TileKind>(key).map_or(&[][..], |kind| assets.items(kind.pieces[0]));
    let all = shapes.iter().map(Piece::area).fold(Area::between(Vec2::ZERO, frame.size()), Area::union);
    if let Some(kind) = assets.table.get_mut::<TileKind>(key) {
        (kind.size, kind.overhang) = (frame.size(), (all.max - frame.size()).max(-all.min).max_element());
    }
    Ok(true)
}

/// Stores part of a picture, with any pixels of the `transparent` colour made clear.
pub(super) fn cut_out(
    assets: &mut Assets,
    picture: Picture<'_>,
    corner: UVec2,
    size: UVec2,
    transparent: Option<Color>,
) -> Result<Frame, Shortfall> {
    let width = picture.width as usize;
    let first = corner.y as usize * width + corner.x as usize;
    assets.store_pixels(size.to_array().map(|side| side as u16), |x, y| {
        match picture.at(first + y * width + x) {
            pixel if Some(pixel) == transparent => Color::CLEAR,
            pixel => pixel,
        }
    })
}

impl Job<'_, '_> {
    fn report_missing(&self, assets: &Assets, wanted: &Wanted<'_>) -> Result<(), Failed> {
        let (name, id) = (assets.text(self.tileset.name).unwrap_or_default(), wanted.id);
        let message =
            format_args!("this uses tile {id} of the tileset {name:?}, whose pictures have no such tile");
        match wanted.need {
            Need::Map(offset) => Err(self.map.fault(offset, message)),
            Need::Animation(offset) => Err(self.document.fault(offset, message)),
            Need::AllTiles => Ok(()),
        }
    }
}
