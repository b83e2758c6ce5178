//! A scene's text, with the place of each entity in it.

use super::{Splice, json};
use brimful_engine::world::MAX_ANCESTORS;
use brimful_host::spans;
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

/// What an entity is called, and what it comes from.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Heading {
    /// The id of its archetype.
    pub archetype: Option<String>,
    /// Its name.
    pub name: Option<String>,
    /// Its parent's name.
    pub parent: Option<String>,
}

impl Heading {
    /// An entity with a fault in any of these keys has none of them.
    pub(crate) fn of(entity: &str) -> Self {
        serde_json::from_str(entity).unwrap_or_default()
    }
}

/// A scene whose file is well-formed JSON. Entities go by their number in it.
pub struct Scene {
    text: String,
    /// Where the `entities` array is.
    list: Option<Range<usize>>,
    spans: Vec<Range<usize>>,
    headings: Vec<Heading>,
    names: HashMap<String, usize>,
}

impl Scene {
    pub(crate) fn parse(text: String) -> Option<Self> {
        let members = spans::members(&text, spans::whole(&text))?;
        let mut lists = members.into_iter().filter(|member| member.key == "entities");
        let (list, None) = (lists.next().map(|member| member.value), lists.next()) else { return None };
        let spans = list.clone().map_or(Some(Vec::new()), |list| spans::items(&text, list))?;
        let headings = Vec::from_iter(spans.iter().map(|span| Heading::of(&text[span.clone()])));
        let names =
            headings.iter().enumerate().filter_map(|(index, heading)| Some((heading.name.clone()?, index)));
        Some(Self { names: names.collect(), text, list, spans, headings })
    }

    /// All of the file.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// One for each entity.
    pub fn headings(&self) -> &[Heading] {
        &self.headings
    }

    /// An entity's object.
    pub fn entity(&self, index: usize) -> &str {
        &self.text[self.spans[index].clone()]
    }

    /// The entity with this name.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.names.get(name).copied()
    }

    /// An entity's parent, then that one's, and so on. A cycle ends at the engine's limit.
    pub fn ancestors(&self, index: usize) -> impl Iterator<Item = usize> {
        let parent = |&child: &usize| self.find(self.headings[child].parent.as_ref()?);
        std::iter::successors(parent(&index), parent).take(MAX_ANCESTORS)
    }

    /// These entities and all their descendants.
    pub(crate) fn families(&self, heads: &BTreeSet<usize>) -> BTreeSet<usize> {
        let belongs =
            |index: &usize| heads.contains(index) || self.ancestors(*index).any(|up| heads.contains(&up));
        (0..self.spans.len()).filter(belongs).collect()
    }

    /// The entity at a line and a column, which count from 1.
    pub(crate) fn entity_at(&self, line: usize, column: usize) -> Option<usize> {
        let start: usize = self.text.split_inclusive('\n').take(line.checked_sub(1)?).map(str::len).sum();
        let (within, _) = self.text[start..]
            .char_indices()
            .filter(|&(_, letter)| letter != '\u{feff}')
            .nth(column.checked_sub(1)?)?;
        self.spans.iter().position(|span| span.contains(&(start + within)))
    }

    pub(crate) fn replacing(&self, index: usize, entity: String) -> Splice {
        Splice(self.spans[index].clone(), entity.into())
    }

    pub(crate) fn removing(&self, doomed: &BTreeSet<usize>) -> Vec<Splice> {
        let (doomed, list) = (Vec::from_iter(doomed.iter().copied()), self.list.clone().unwrap_or_default());
        let runs = doomed.chunk_by(|one, next| one + 1 == *next).map(|run| run[0]..run[0] + run.len());
        runs.map(|run| Splice(json::with_separator(&list, &self.spans, run), Vec::new())).collect()
    }

    /// Each new entity starts a line of its own.
    pub(crate) fn appending(&self, entities: &[String]) -> Splice {
        let (newline, indent) = spans::layout(&self.text);
        let Some(list) = &self.list else {
            let mut text = self.text.clone();
            json::set(&mut text, &["entities"], &json!([]), &Value::Null);
            let listed = Self::parse(text).expect("an object stays one when it gains a key");
            let (Splice(span, bytes), text) = (listed.appending(entities), listed.text.as_bytes());
            return Splice(0..self.text.len(), [&text[..span.start], &bytes, &text[span.end..]].concat());
        };
        let before_last = self.spans.last().and_then(|last| self.text[..last.start].rsplit_once('\n'));
        let margin = before_last.map(|(_, margin)| margin).filter(|margin| margin.trim().is_empty());
        let lead = format!("{newline}{}", margin.map_or(indent.repeat(2), String::from));
        let entities =
            entities.iter().map(|entity| lead.clone() + &entity.replace('\r', "").replace('\n', newline));
        let lines = Vec::from_iter(entities).join(",");
        match self.spans.last() {
            Some(last) => Splice(last.end..last.end, format!(",{lines}").into()),
            None => Splice(list.clone(), format!("[{lines}{newline}{indent}]").into()),
        }
    }
}
