//! Reads an animations file.

use super::clip::{Builder, MAX_MILLISECONDS, MAX_SPEED, Settings};
use super::pattern;
use crate::assets::sheet::{Catalog, Direction, Tag};
use crate::assets::{AssetId, AssetKind, ClipName, Loading, Name};
use crate::json::{Document, Failed, Key, Shape, Value, suggest};
use crate::memory::{Arena, Buffer, Shortfall};

const CLIP_KEYS: [&str; 12] = [
    "frames",
    "tag",
    "frames per second",
    "durations",
    "speed",
    "direction",
    "loop",
    "repeat",
    "overrideable",
    "next",
    "events",
    "end event",
];

pub(super) fn read(
    loading: &mut Loading<'_>,
    animations: AssetId,
    document: &Document<'_>,
    scratch: &Arena,
) -> Result<(), Failed> {
    let (mut sheet, mut clips) = (None, None);
    let top_read = document.read(|top| {
        top.object(|key, value| {
            match key.text {
                "sheet" => sheet = Some(loading.read_id(AssetKind::Sheet, value)?),
                "animations" => clips = Some(value.offset()),
                _ => return Err(value.unknown_key(key, ["sheet", "animations"])),
            }
            Ok(())
        })
    });
    let Some(sheet) = sheet.filter(|sheet| sheet.hash != 0 && !document.stopped()) else {
        return top_read.and_then(|()| {
            Err(document.fault(0, "this file needs a \"sheet\": the id of a sheet in sprites/"))
        });
    };
    let sheet_path = loading.locate(sheet)?;
    let catalog = Catalog::read(loading, sheet, &sheet_path, scratch)?;
    let mut reader = Reader {
        loading,
        document,
        builder: Builder::new(animations, sheet, &catalog, scratch),
        successors: Buffer::new(scratch),
        events: Buffer::new(scratch),
    };
    let clips_read = clips.map_or(Ok(()), |offset| {
        document.read_at(offset, |clips| clips.object(|name, clip| reader.read_clip(name, clip)))
    });
    top_read.and(clips_read)?;

    let Reader { loading, mut builder, successors, .. } = reader;
    builder.add_tags(loading, &sheet_path, builder.names.is_empty())?;
    let mut linked = Ok(());
    for &(name, offset) in successors.iter().filter(|(name, _)| !builder.has(loading, ClipName::new(name))) {
        let nearest = loading.nearest_clip(&builder.names, Some(name));
        linked = Err(document.fault(offset, format_args!("there is no clip {name:?}{nearest}")));
    }
    builder.finish(loading).and(linked)
}

struct Reader<'r, 'a, 's> {
    loading: &'r mut Loading<'a>,
    document: &'r Document<'s>,
    builder: Builder<'r, 's>,
    /// Each `next`, with its offset, to check once all the clips are known.
    successors: Buffer<'s, (&'s str, usize)>,
    /// Those of one frame.
    events: Buffer<'s, Name>,
}

/// A clip's keys that depend on each other. Lists are kept as offsets, and read once the frames are known.
#[derive(Default)]
struct Written<'s> {
    frames: Option<usize>,
    durations: Option<usize>,
    events: Option<usize>,
    tag: Option<(&'s str, usize)>,
    direction: Option<Direction>,
    looping: Option<(bool, usize)>,
    repeat: Option<u32>,
}

impl<'s> Reader<'_, '_, 's> {
    fn read_clip(&mut self, name: Key<'s>, clip: Value<'_, 's>) -> Result<(), Failed> {
        let (document, mut written, mut settings) = (self.document, Written::default(), Settings::default());
        let id =
            bytemuck::cast(self.loading.note_id(document, AssetKind::Clip, name.text, name.offset)?.hash);
        if name.text.is_empty() || self.builder.has(self.loading, id) {
            return Err(document.fault(name.offset, "each clip needs a name of its own"));
        }
        let keys_read = clip.object(|key, value| self.read_key(key, value, &mut written, &mut settings));

        self.builder.picks.clear();
        let tag = match (written.frames, written.tag) {
            (Some(_), Some((_, offset))) => {
                return Err(document.fault(offset, "a clip has \"frames\" or a \"tag\", not both"));
            }
            (Some(offset), None) => {
                document.read_at(offset, |frames| self.read_frames(frames)).map(|()| None)?
            }
            (None, tag) => Some(keys_read.and_then(|()| self.pick_tag(tag, name))?),
        };
        let durations =
            written.durations.map_or(Ok(()), |at| document.read_at(at, |it| self.read_durations(it)));
        let events = written.events.map_or(Ok(()), |at| document.read_at(at, |it| self.read_events(it)));
        keys_read.and(durations).and(events)?;

        settings.direction = written.direction.or(tag.map(|tag| tag.direction)).unwrap_or_default();
        let once = if matches!(settings.direction, Direction::Forward | Direction::Reverse) { 1 } else { 2 };
        let has_next = !settings.next.is_none();
        settings.repeat = match (written.looping, written.repeat, tag.map_or(0, |tag| tag.repeat)) {
            (Some((true, offset)), repeat, _) if has_next || repeat.is_some() => {
                return Err(document.fault(offset, "a clip with \"next\" or \"repeat\" cannot loop for ever"));
            }
            (_, Some(repeat), _) => repeat,
            (Some((true, _)), ..) => 0,
            (looping, _, 0) if looping.is_some() || has_next => once,
            (.., of_tag) => of_tag,
        };
        self.builder.store(self.loading, id, settings)
    }

    fn read_key(
        &mut self,
        key: Key<'s>,
        value: Value<'_, 's>,
        written: &mut Written<'s>,
        settings: &mut Settings,
    ) -> Result<(), Failed> {
        let offset = value.offset();
        match key.text {
            "frames" => written.frames = Some(offset),
            "durations" => written.durations = Some(offset),
            "events" => written.events = Some(offset),
            "tag" => written.tag = Some(value.located()?),
            "direction" => written.direction = Some(value.read()?),
            "loop" => written.looping = Some((value.read()?, offset)),
            "repeat" => written.repeat = Some(value.read_within(1..=u16::MAX.into())?),
            "frames per second" => settings.frames_per_second = Some(value.read_within(0.001..=1000.0)?),
            "speed" => settings.speed = Some(value.read_within(0.0..=MAX_SPEED)?),
            "overrideable" => settings.holds_requests = !value.read::<bool>()?,
            "end event" => settings.end_event = self.read_name(value)?,
            "next" => {
                let next = value.string()?;
                settings.next = ClipName::new(next);
                if !next.is_empty() {
                    let pushed = self.successors.push((next, offset));
                    self.room(offset, pushed)?;
                }
            }
            _ => return Err(value.unknown_key(key, CLIP_KEYS)),
        }
        Ok(())
    }

    /// Picks the frames of the tag that a clip names, or else of the tag with the clip's own name.
    fn pick_tag(&mut self, written: Option<(&'s str, usize)>, clip: Key<'s>) -> Result<Tag<'s>, Failed> {
        let ((name, offset), tags) =
            (written.unwrap_or((clip.text, clip.offset)), &self.builder.catalog.tags);
        let Some(tag) = tags.iter().find(|tag| tag.name == name) else {
            let nearest = suggest(name, tags.iter().map(|tag| tag.name));
            let context = if written.is_some() { "" } else { "this clip has no \"frames\", and " };
            return Err(self
                .document
                .fault(offset, format_args!("{context}the sheet has no tag {name:?}{nearest}")));
        };
        let picked = self.builder.pick_tag(tag);
        self.room(offset, picked)?;
        if self.builder.picks.is_empty() {
            return Err(self
                .document
                .fault(offset, format_args!("the sheet has none of the frames of the tag {name:?}")));
        }
        Ok(*tag)
    }

    fn read_frames(&mut self, frames: Value<'_, 's>) -> Result<(), Failed> {
        let offset = frames.offset();
        match frames.shape() {
            Shape::Array => frames.array(|item| self.read_choice(item))?,
            _ => self.read_choice(frames)?,
        }
        if self.builder.picks.is_empty() {
            return Err(self.document.fault(offset, "a clip needs at least one frame"));
        }
        Ok(())
    }

    /// A name, a pattern, a place in the sheet, or a run of places.
    fn read_choice(&mut self, choice: Value<'_, 's>) -> Result<(), Failed> {
        let (offset, start) = (choice.offset(), self.builder.picks.len());
        let Some(last) = self.builder.catalog.len().checked_sub(1) else {
            return Err(choice.fault("the sheet has no frames"));
        };
        let (mut from, mut to) = (0, last);
        match choice.shape() {
            Shape::Number => (from, to) = choice.read_within(0..=last).map(|place| (place, place))?,
            Shape::Object => choice.object(|key, value| match key.text {
                "from" => value.read_within(0..=last).map(|place| from = place),
                "to" => value.read_within(0..=last).map(|place| to = place),
                _ => Err(value.unknown_key(key, ["from", "to"])),
            })?,
            _ => return self.pick_named(choice.string()?, offset),
        }
        let picked = self.builder.pick_places(from.min(to)..from.max(to) + 1);
        if from > to {
            self.builder.picks[start..].reverse();
        }
        self.room(offset, picked)
    }

    fn pick_named(&mut self, name: &str, offset: usize) -> Result<(), Failed> {
        let (catalog, start) = (self.builder.catalog, self.builder.picks.len());
        let mut matching = catalog.named().filter(|entry| pattern::matches(name, entry.name));
        let picked = match catalog.get(name.into()) {
            Some(entry) => self.builder.pick(entry),
            None => matching.try_for_each(|entry| self.builder.pick(entry)),
        };
        self.room(offset, picked)?;
        let added = &mut self.builder.picks[start..];
        added.sort_unstable_by(|a, b| pattern::counting_order(a.name, b.name));
        if added.is_empty() {
            let (sheet, nearest) =
                (self.loading.assets.text(self.builder.sheet).unwrap_or_default(), catalog.nearest(name));
            return Err(self
                .document
                .fault(offset, format_args!("the sheet {sheet:?} has no frame {name:?}{nearest}")));
        }
        Ok(())
    }

    fn read_durations(&mut self, list: Value<'_, 's>) -> Result<(), Failed> {
        let (offset, picks, mut count) = (list.offset(), &mut self.builder.picks, 0);
        list.array(|item| {
            count += 1;
            if item.shape() != Shape::Null {
                let milliseconds = item.read_within(1..=MAX_MILLISECONDS)?;
                picks.get_mut(count - 1).into_iter().for_each(|pick| pick.milliseconds = milliseconds);
            }
            Ok(())
        })?;
        if count != picks.len() {
            let frames = picks.len();
            return Err(self.document.fault(
                offset,
                format_args!("expected {frames} durations, one for each frame, found {count}"),
            ));
        }
        Ok(())
    }

    fn read_events(&mut self, events: Value<'_, 's>) -> Result<(), Failed> {
        let last = self.builder.picks.len() - 1;
        events.object(|key, names| {
            let Some(place) = key.text.parse::<usize>().ok().filter(|&place| place <= last) else {
                return Err(self.document.fault(
                    key.offset,
                    format_args!(
                        "expected a frame's place in the clip, from \"0\" to \"{last}\", found {:?}",
                        key.text
                    ),
                ));
            };
            self.events.clear();
            let earlier =
                self.events.extend(self.loading.assets.table.stack.get(self.builder.picks[place].events));
            self.room(key.offset, earlier)?;
            match names.shape() {
                Shape::Array => names.array(|name| self.read_event(name))?,
                _ => self.read_event(names)?,
            }
            let stored = self.loading.assets.table.stack.push_slice(&self.events);
            self.builder.picks[place].events = self.room(key.offset, stored)?;
            Ok(())
        })
    }

    fn read_event(&mut self, name: Value<'_, 's>) -> Result<(), Failed> {
        let (offset, name) = (name.offset(), self.read_name(name)?);
        let pushed = self.events.push(name);
        self.room(offset, pushed)
    }

    fn read_name(&mut self, value: Value<'_, '_>) -> Result<Name, Failed> {
        self.loading.read_id(AssetKind::Name, value).map(|id| bytemuck::cast(id.hash))
    }

    fn room<T>(&self, offset: usize, result: Result<T, Shortfall>) -> Result<T, Failed> {
        result.map_err(|short| self.document.shortfall(offset, short, "reading this clip"))
    }
}
