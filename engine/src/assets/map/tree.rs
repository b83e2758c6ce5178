//! Finds which of many boxes are near another, in time that follows how many are.
//!
//! The tree is a slice: its middle node is the root, and the halves on either side are its branches.

use super::Area;
use bytemuck::{Pod, Zeroable};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Node {
    /// That of the item, and once the tree is built, of its branches too.
    pub area: Area,
    pub(super) item: u32,
}

/// Arranges `nodes` as a tree. No two compare equal, so the result is the same on every target.
pub(super) fn build(nodes: &mut [Node]) {
    let Some(all) = nodes.iter().map(|node| node.area).reduce(Area::union) else { return };
    let axis = all.size().max_position();
    let place = |node: &Node| node.area.min[axis] + node.area.max[axis];
    let (before, root, after) = nodes.select_nth_unstable_by(nodes.len() / 2, |a, b| {
        place(a).total_cmp(&place(b)).then(a.item.cmp(&b.item))
    });
    root.area = all;
    build(before);
    build(after);
}

/// Gives every item that meets `area`, and a few that do not.
pub(crate) fn search(nodes: &[Node], area: Area, each: &mut impl FnMut(usize)) {
    let middle = nodes.len() / 2;
    if let Some(root) = nodes.get(middle).filter(|root| root.area.meets(area)) {
        search(&nodes[..middle], area, each);
        each(root.item as usize);
        search(&nodes[middle + 1..], area, each);
    }
}
