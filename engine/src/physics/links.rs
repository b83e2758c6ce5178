//! For each dynamic body, the solids that it may meet on its own path.

use super::roster::Part;
use crate::memory::{Arena, Shortfall};
use core::ops::Range;

/// One of a mover's parts, and another that is near it.
#[derive(Clone, Copy, Default)]
pub(super) struct Link {
    pub own: u32,
    pub other: u32,
}

/// Two solid parts that are near each other, and their movers.
#[derive(Clone, Copy)]
pub(super) struct Meeting {
    pub parts: [u32; 2],
    pub movers: [u32; 2],
}

/// In the order of the movers, so that those read them from start to end.
#[derive(Default)]
pub(super) struct Links<'a> {
    /// Where each mover's start, and then where the last one's end.
    starts: &'a [u32],
    links: &'a [Link],
}

impl<'a> Links<'a> {
    /// A mover's links are in the reverse order of its meetings.
    pub fn new(arena: &'a Arena, movers: usize, meetings: &[Meeting]) -> Result<Self, Shortfall> {
        if meetings.is_empty() {
            return Ok(Self::default());
        }
        let starts = arena.alloc_slice(movers + 1, 0)?;
        for mover in meetings.iter().flat_map(|meeting| meeting.movers) {
            starts.get_mut(mover as usize).into_iter().for_each(|count| *count += 1);
        }
        let total = starts.iter_mut().fold(0, |before, end| {
            *end += before;
            *end
        });
        let links = arena.alloc_slice(total as usize, Link::default())?;
        for &Meeting { parts: [a, b], movers } in meetings {
            for (mover, link) in
                movers.into_iter().zip([Link { own: a, other: b }, Link { own: b, other: a }])
            {
                if let Some(start) = starts.get_mut(mover as usize) {
                    *start -= 1;
                    links[*start as usize] = link;
                }
            }
        }
        Ok(Self { starts, links })
    }

    /// The links of some movers.
    #[inline]
    pub fn of(&self, movers: Range<usize>) -> &'a [Link] {
        match self.starts.get(movers.start..movers.end + 1) {
            Some(&[start, .., end]) => &self.links[start as usize..end as usize],
            _ => &[],
        }
    }

    /// Brings the parts that some movers may meet into the cache. Here the loads overlap, where sweeps would wait
    /// for each in turn.
    pub fn prefetch(&self, movers: Range<usize>, parts: &[Part]) {
        let others = self.of(movers).iter().map(|link| &parts[link.other as usize]);
        core::hint::black_box(
            others.fold(0, |all, part| all ^ part.figure.center.x.to_bits() ^ u32::from(part.one_way)),
        );
    }
}
