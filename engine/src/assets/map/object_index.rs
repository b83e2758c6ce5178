//! Indexes the objects that stay part of a map: their pictures for drawing, and their outlines for queries.

use super::cutter::Cutter;
use super::tree::{self, Node};
use super::{Area, Map, Object, Solidity, Zone};
use crate::assets::{AssetId, Assets, Loading};
use crate::json::Failed;
use crate::memory::{Arena, Buffer, Shortfall, Span};

impl Loading<'_> {
    /// Indexes the objects that spawn nothing, for drawing and for queries, and makes the map known.
    pub(crate) fn finish_map(&mut self, asset: AssetId, mut map: Map, scratch: &Arena) -> Result<(), Failed> {
        let assets = &mut *self.assets;
        let indexed =
            index_pictures(assets, &map, scratch).and_then(|()| index_zones(assets, &mut map, scratch));
        indexed.map_err(|short| self.shortfall(asset, short))?;
        self.store(asset, map)
    }
}

fn index_pictures(assets: &mut Assets, map: &Map, scratch: &Arena) -> Result<(), Shortfall> {
    let (mut nodes, mut next) = (Buffer::new(scratch), 0);
    for layer in 0..map.layers.len() {
        nodes.clear();
        while let Some(object) =
            assets.items(map.objects).get(next).filter(|object| usize::from(object.layer) == layer)
        {
            if let Some((pose, placement)) = object.pose(map, assets).filter(|_| object.prototype == 0)
                && let Some(area) =
                    Area::around(pose.area.corners().map(|corner| placement.transform_point2(corner)))
            {
                nodes.push(Node { area, item: next as u32 })?;
            }
            next += 1;
        }
        tree::build(&mut nodes);
        let stored = assets.table.stack.push_slice(&nodes)?;
        assets.table.stack.get_mut(map.layers)[layer].object_tree = stored;
    }
    Ok(())
}

fn index_zones(assets: &mut Assets, map: &mut Map, scratch: &Arena) -> Result<(), Shortfall> {
    let mut cutter = Cutter::new(scratch);
    let (start, mut len) = (assets.table.stack.push_zeroed::<Zone>(0)?.offset(), 0);
    for index in 0..map.objects.len() {
        cutter.pieces.clear();
        cut_object(&mut cutter, assets, map, &assets.items(map.objects)[index])?;
        for &piece in cutter.pieces.iter() {
            assets.table.stack.push_slice(&[Zone { piece, object: index as u32 }])?;
            len += 1;
        }
    }
    (map.zones, map.zone_tree) = (Span::new(start as usize, len), assets.table.stack.push_zeroed(len)?);
    for item in 0..len {
        let area = assets.items(map.zones)[item].piece.area();
        assets.table.stack.get_mut(map.zone_tree)[item] = Node { area, item: item as u32 };
    }
    tree::build(assets.table.stack.get_mut(map.zone_tree));
    Ok(())
}

/// Cuts up an object that blocks, or that a game could ask after.
fn cut_object(cutter: &mut Cutter<'_>, assets: &Assets, map: &Map, object: &Object) -> Result<(), Shortfall> {
    let layer = &assets.items(map.layers)[usize::from(object.layer)];
    if object.prototype != 0 || !layer.is_in_world() {
        return Ok(());
    }
    let (own, properties) = (Solidity::of(object.own_properties(assets)), object.properties(map, assets));
    let says_something = !properties.class().is_none() || properties.stored().next().is_some();
    let wanted = |solidity: Solidity| {
        Some(solidity.within(layer.solidity)).filter(|solidity| says_something || solidity.blocks())
    };
    let Some((pose, placement)) = object.pose(map, assets) else {
        return wanted(own).map_or(Ok(()), |solidity| {
            cutter.add_object(object, assets.items(object.points), solidity, |point| point)
        });
    };
    pose.pieces(assets).try_for_each(|piece| {
        let corners = piece.corners().map(|corner| placement.transform_point2(corner));
        match wanted(own.or(piece.solidity)) {
            Some(solidity) if piece.top == piece.bottom => cutter.add_line(corners[0], corners[1], solidity),
            Some(solidity) => cutter.add_polygon(corners, solidity),
            None => Ok(()),
        }
    })
}
