//! Lays a Tiled property such as `patrol.speed` over an archetype. The property is written out as the JSON that a
//! scene would hold and merged in the same way, and any fault is put at the property's own place.

use crate::assets::map::{Property, StoredProperty};
use crate::assets::{AssetId, AssetKind, Assets, Loading, Origin, Path};
use crate::json::{Document, Failed, Fault, Faults, Merger, quoted};
use crate::memory::{Arena, Buffer, Shortfall};
use crate::platform::{Color, clipped};
use crate::world::{Draft, World};
use core::fmt::{self, Write};

pub(super) struct Overrides<'a> {
    world: &'a World,
    scratch: &'a Arena,
    merger: Merger<'a>,
    json: Text<'a>,
}

/// Tiled has no arrays and its oldest files have only strings, so some values can be read in a second way.
#[derive(Clone, Copy, PartialEq)]
enum Reading {
    /// Text is a string, and a point is an array.
    Plain,
    /// Text is JSON, and a point is an object.
    Other,
}

impl<'a> Overrides<'a> {
    pub fn new(world: &'a World, scratch: &'a Arena) -> Self {
        Self { world, scratch, merger: Merger::new(scratch), json: Text(Buffer::new(scratch), Ok(())) }
    }

    /// Whether a property's name is that of a component, a dot and more.
    pub fn names_a_field(&self, assets: &Assets, property: &StoredProperty) -> bool {
        let name = assets.text(property.name).and_then(|name| name.split_once('.'));
        name.is_some_and(|(component, _)| self.world.has_component_named(component))
    }

    /// Says whether the property was an override. Others are left for the game's code to read.
    pub fn apply(
        &mut self,
        loading: &mut Loading<'_>,
        draft: &mut Draft<'_>,
        property: StoredProperty,
    ) -> Result<bool, Failed> {
        let (name, value) = (loading.assets.text(property.name).unwrap_or_default(), property.value());
        if !(name.contains('.') || (value == Property::Defaults && self.world.has_component_named(name))) {
            return Ok(false);
        }
        let (name, file): (Path, Path) = (clipped(name), clipped(loading.assets.str(property.file)));
        let (origin, faults) = (Origin { file: &file, position: property.position }, loading.faults);
        let report = |message: &dyn fmt::Display| {
            faults.report(&file, origin.position, format_args!("in the property {name:?}: {message}"))
        };
        let looks_like_json = match value {
            Property::Unset if property.reference == 0 => return Ok(false),
            Property::Unset => {
                return Err(report(&format_args!(
                    "the map has no object with the id {}",
                    property.reference
                )));
            }
            Property::Text(text) => loading.assets.text(text).is_some_and(|text| {
                text.starts_with(['[', '{'])
                    || matches!(text, "true" | "false" | "null")
                    || text.parse::<f64>().is_ok()
            }),
            _ => false,
        };
        let mut attempt = |reading, listener: &dyn Fn(Fault<'_>)| {
            let room = self.write_json(loading.assets, &name, value, reading);
            room.map_err(|short| {
                faults.report_last(&file, origin.position, short.during("reading this property"))
            })?;
            self.merge(loading, draft, origin, &Faults::new(listener))
        };
        // A failed merge changes no field. Faults are reported for the reading that was more likely meant.
        let has_two = looks_like_json || matches!(value, Property::Point(_));
        if has_two
            && [Reading::Plain, Reading::Other].into_iter().any(|reading| attempt(reading, &|_| {}).is_ok())
        {
            return Ok(true);
        }
        attempt(if looks_like_json { Reading::Other } else { Reading::Plain }, &|fault| {
            _ = report(fault.message)
        })
        .map(|()| true)
    }

    fn write_json(
        &mut self,
        assets: &Assets,
        name: &str,
        value: Property,
        reading: Reading,
    ) -> Result<(), Shortfall> {
        let value = fmt::from_fn(|f| match (value, reading) {
            (Property::Unset, _) => f.write_str("null"),
            (Property::Defaults, _) => f.write_str("{}"),
            (Property::Bool(value), _) => write!(f, "{value}"),
            (Property::Number(number), _) => write!(f, "{number}"),
            (Property::Color(Color { r, g, b, a }), _) => write!(f, "\"#{r:02x}{g:02x}{b:02x}{a:02x}\""),
            (Property::Point(point), Reading::Plain) => write!(f, "[{},{}]", point.x, point.y),
            (Property::Point(point), Reading::Other) => write!(f, "{{\"x\":{},\"y\":{}}}", point.x, point.y),
            (Property::Text(text), Reading::Plain) => {
                write!(f, "{}", quoted(assets.text(text).unwrap_or_default()))
            }
            (Property::Text(text), Reading::Other) => f.write_str(assets.text(text).unwrap_or_default()),
        });
        self.json.0.clear();
        let written = name
            .split('.')
            .try_for_each(|key| write!(self.json, "{{{}:", quoted(key)))
            .and_then(|()| write!(self.json, "{value}"))
            .and_then(|()| name.split('.').try_for_each(|_| self.json.write_char('}')));
        written.or(self.json.1)
    }

    fn merge(
        &mut self,
        loading: &mut Loading<'_>,
        draft: &mut Draft<'_>,
        origin: Origin<'_>,
        faults: &Faults<'_>,
    ) -> Result<(), Failed> {
        let document = Document::new(origin.file, &self.json.0, self.scratch, faults)?;
        document.read(|components| {
            components.object(|key, value| {
                draft.merge(key, value, &mut self.merger, &mut |mention| {
                    let Some(kind) = AssetKind::from_name(mention.kind).filter(|_| !mention.id.is_empty())
                    else {
                        return Ok(());
                    };
                    let asset = AssetId::new(kind, mention.id);
                    loading
                        .assets
                        .label(asset, mention.id, origin)
                        .map_err(|short| loading.shortfall(asset, short))
                })
            })
        })
    }
}

/// Text in an arena, and the shortfall that stopped it if there was one.
struct Text<'a>(Buffer<'a, u8>, Result<(), Shortfall>);

impl Write for Text<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.1 = self.0.extend(text.as_bytes());
        self.1.map_err(|_| fmt::Error)
    }
}
