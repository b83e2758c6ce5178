//! Most of a level is the same few entities written again and again, with other numbers in the transform. Such an
//! entity is spawned as a copy of the first, and only those numbers are read.

use crate::json::{Document, Value, parse_f32};
use crate::world::{Entity, Transform, World};
use xxhash_rust::xxh3::xxh3_64;

/// How many different entities are remembered at once.
const STENCILS: usize = 64;

/// How many of them can have one [`opening`], which bounds the search for an entity that repeats none.
const MOST_ALIKE: usize = 8;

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
    /// How many have been replaced, which picks the next to go.
    replaced: usize,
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
        let stencil = Stencil { entity, offset: offset as u32, length, holes };
        let mut alike = (0..self.openings.len()).filter(|&place| self.openings[place] == opening);
        let place = match alike.clone().count() {
            MOST_ALIKE.. => alike.nth(self.replaced % MOST_ALIKE),
            _ => self.stencils.is_full().then_some(self.replaced % STENCILS),
        };
        match place {
            Some(place) => {
                (self.stencils[place], self.openings[place]) = (stencil, opening);
                self.replaced += 1;
            }
            None => _ = (self.stencils.push(stencil), self.openings.push(opening)),
        }
    }

    /// If `value` repeats an earlier entity, spawns it and steps over it. Otherwise nothing has changed.
    #[inline]
    pub fn spawn_repeat(&self, world: &World, value: &Value<'_, '_>) -> Option<Entity> {
        let file = value.document().bytes();
        let text = &file[value.offset()..];
        let wanted = opening(text);
        let mut alike = self.openings.iter().zip(&self.stencils).filter(|&(&opening, _)| opening == wanted);
        let mut numbers = [&text[..0]; 5];
        let (stencil, rest) =
            alike.find_map(|(_, stencil)| Some((stencil, stencil.fit(file, text, &mut numbers)?)))?;
        let mut transform = world.get(stencil.entity)?;
        let fields = numbers_of(&mut transform);
        for (hole, number) in stencil.holes.iter().zip(numbers) {
            *fields[usize::from(hole.field)] = parse_f32(number)?;
        }
        let entity = world.spawn_copy(stencil.entity, (transform,))?;
        world.note_birth(entity, || world.birth(stencil.entity));
        value.step_over(text.len() - rest.len());
        Some(entity)
    }
}

impl Stencil {
    /// If `text` starts with this entity but for its holes, gives what follows. `numbers` gets what is in the holes.
    #[inline]
    fn fit<'t>(&self, file: &[u8], mut text: &'t [u8], numbers: &mut [&'t [u8]; 5]) -> Option<&'t [u8]> {
        let (own, mut passed) = (&file[self.offset as usize..][..self.length.into()], 0);
        for (hole, number) in self.holes.iter().zip(numbers) {
            text = text.strip_prefix(&own[passed..hole.start.into()])?;
            (*number, text) =
                text.split_at(text.iter().position(|byte| matches!(byte, 0..=b' ' | b',' | b']' | b'}'))?);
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
