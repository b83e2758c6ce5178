//! Most of a level is the same few entities written again and again, with other numbers in the transform. Such an
//! entity is spawned as a copy of the first, and only those numbers are read.

use crate::json::{Document, Value, leading_f32};
use crate::world::{Entity, Transform, World};
use xxhash_rust::xxh3::xxh3_64;

/// How many different entities are remembered at once.
const STENCILS: usize = 64;

/// A number of the transform, within an entity's text.
#[derive(Clone, Copy)]
struct Hole {
    start: u16,
    end: u16,
    /// Its place in [`numbers_of`].
    field: u8,
}

/// An entity that was read without a fault, and where its text is.
struct Stencil {
    entity: Entity,
    offset: u32,
    length: u16,
    holes: heapless::Vec<Hole, 5, u8>,
}

#[derive(Default)]
pub(super) struct Stencils {
    /// The [`opening`] of each stencil, apart so that they are quick to search.
    openings: heapless::Vec<u32, STENCILS>,
    stencils: heapless::Vec<Stencil, STENCILS>,
    oldest: usize,
}

impl Stencils {
    /// Remembers `entity`, whose text runs from `offset` to the cursor and has its transform at `transform`.
    pub fn add(&mut self, document: &Document<'_>, entity: Entity, offset: usize, transform: usize) {
        let Ok(length) = u16::try_from(document.cursor() - offset) else { return };
        let mut holes = heapless::Vec::new();
        let mut cut = |number: Value<'_, '_>, field| {
            let start = (number.offset() - offset) as u16;
            number.read::<f32>()?;
            // A transform that had no fault has no more numbers than this.
            let _ = holes.push(Hole { start, end: (document.cursor() - offset) as u16, field });
            Ok(())
        };
        let read = document.read_at(transform, |transform| {
            transform.object(|key, value| {
                let mut fields = match key.text {
                    "position" => 0..2,
                    "scale" => 2..4,
                    "rotation" => return cut(value, 4),
                    _ => return Ok(()),
                };
                value.array(|number| fields.next().map_or(Ok(()), |field| cut(number, field)))
            })
        });
        if read.is_err() {
            return;
        }
        let opening = opening(&document.bytes()[offset..]);
        match self.stencils.push(Stencil { entity, offset: offset as u32, length, holes }) {
            Ok(()) => _ = self.openings.push(opening),
            Err(stencil) => {
                (self.stencils[self.oldest], self.openings[self.oldest]) = (stencil, opening);
                self.oldest = (self.oldest + 1) % STENCILS;
            }
        }
    }

    /// If `value` repeats an earlier entity, spawns it and steps over it. Otherwise nothing has changed.
    #[inline]
    pub fn spawn_repeat(&self, world: &World, value: &Value<'_, '_>) -> Option<Entity> {
        let file = value.document().bytes();
        let text = &file[value.offset()..];
        let wanted = opening(text);
        let mut alike = self.openings.iter().zip(&self.stencils).filter(|&(&opening, _)| opening == wanted);
        let (original, transform, length) = alike.find_map(|(_, stencil)| {
            let mut transform = world.get(stencil.entity)?;
            let rest = stencil.fit(file, text, &mut transform)?;
            Some((stencil.entity, transform, text.len() - rest.len()))
        })?;
        let entity = world.spawn_copy(original, (transform,))?;
        world.note_birth(entity, || world.birth(original));
        value.step_over(length);
        Some(entity)
    }
}

impl Stencil {
    /// If `text` starts with this entity but for its holes, gives what follows and puts their numbers in `transform`.
    #[inline]
    fn fit<'t>(&self, file: &[u8], mut text: &'t [u8], transform: &mut Transform) -> Option<&'t [u8]> {
        let (own, mut passed) = (&file[self.offset as usize..][..self.length.into()], 0);
        let numbers = numbers_of(transform);
        for hole in &self.holes {
            (*numbers[usize::from(hole.field)], text) =
                leading_f32(text.strip_prefix(&own[passed..hole.start.into()])?)?;
            passed = hole.end.into();
        }
        text.strip_prefix(&own[passed..])
    }
}

#[inline]
fn numbers_of(Transform { position, rotation, scale }: &mut Transform) -> [&mut f32; 5] {
    [&mut position.x, &mut position.y, &mut scale.x, &mut scale.y, rotation]
}

/// A hash of an entity's first member, which is usually its archetype, up to where a number could come.
#[inline]
fn opening(text: &[u8]) -> u32 {
    let text = &text[..text.len().min(128)];
    let end = text.iter().position(|byte| matches!(byte, b',' | b'[')).unwrap_or(0);
    xxh3_64(&text[..end]) as u32
}
