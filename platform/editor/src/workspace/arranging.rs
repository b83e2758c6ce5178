//! Where entities are: their positions, their parents, and their order in the file.

use super::fields::{POSITION, in_entity};
use super::{Inspection, Outcome, Workspace, counted};
use crate::document::{Heading, json};
use crate::stage::Stage;
use brimful_engine::{Transform, Vec2};
use glam::{Affine2, Mat2};
use serde_json::{Value, json};
use std::collections::{BTreeSet, HashMap};

/// Changes the positions in many entities' texts, and asks the engine only once about each archetype.
pub(super) struct PositionWriter<'w, 'a> {
    stage: &'w mut Stage<'a>,
    order: Value,
    archetypes: HashMap<Option<String>, Inspection>,
}

impl PositionWriter<'_, '_> {
    pub fn write(&mut self, text: &mut String, change: impl FnOnce(Vec2) -> Vec2) {
        let archetype = self.archetypes.entry(Heading::of(text).archetype).or_insert_with_key(|id| {
            let (inherited, _) = self.stage.resolve(id.as_deref(), &json!({}));
            Inspection { base: inherited.clone(), inherited, ..Inspection::default() }
        });
        let inherited = json::at(&archetype.inherited, &POSITION);
        let written = json::get(text, &in_entity(&POSITION)).or(inherited.cloned());
        let written: [f64; 2] =
            written.and_then(|pair| serde_json::from_value(pair).ok()).unwrap_or_default();
        let old = Vec2::from_array(written.map(|along| along as f32));
        let new = change(old);
        // A thousandth of a pixel hides what rounding adds. An axis that has not moved keeps all its digits.
        let along = |axis: usize| match new[axis] == old[axis] || !new[axis].is_finite() {
            true => written[axis],
            false => {
                format!("{:.3}", new[axis].to_string().parse().unwrap_or(0.0_f64)).parse().unwrap_or_default()
            }
        };
        match json!([along(0), along(1)]) {
            position if inherited.is_some_and(|inherited| json::same(inherited, &position)) => {
                archetype.drop_override(text, &POSITION);
            }
            position => json::set(text, &in_entity(&POSITION), &position, &self.order),
        }
    }
}

/// What a move has hold of.
#[derive(Default)]
pub(crate) struct Movers {
    heads: Vec<Mover>,
    /// Those and their descendants.
    families: BTreeSet<usize>,
}

/// A selected entity that no other carries along.
struct Mover {
    index: usize,
    start: Transform,
    step_to_local: Mat2,
}

impl<'a> Workspace<'a> {
    /// Moves the selected entities by a step in the world.
    pub fn move_by(&mut self, step: Vec2) -> Outcome {
        let movers = self.movers()?;
        self.finish_move(&movers, step)
    }

    /// Makes the selected entities children of the one with this name, or with `""` of none. They stay where they are.
    pub fn set_parent(&mut self, name: &str) -> Outcome {
        let (chosen, scene) = (self.some_chosen()?, self.editable()?);
        let parent = match scene.find(name) {
            None if !name.is_empty() => return Err(format!("no entity in this scene is named {name:?}")),
            Some(parent) if scene.families(&chosen).contains(&parent) => {
                return Err("an entity cannot descend from itself".into());
            }
            parent => parent,
        };
        let mut texts = Vec::from_iter(chosen.iter().map(|&index| scene.entity(index).to_owned()));
        let entities = Vec::from_iter(self.things().iter().map(|thing| thing.entity));
        let cx = self.stage.engine.context();
        let placement =
            |index: usize| entities.get(index).map_or(Affine2::IDENTITY, |&entity| cx.placement(entity));
        let to_parent = parent.map_or(Affine2::IDENTITY, placement).inverse();
        let positions = Vec::from_iter(
            chosen.iter().map(|&index| to_parent.transform_point2(placement(index).translation)),
        );
        let mut writer = self.position_writer();
        for (text, position) in texts.iter_mut().zip(positions) {
            match parent {
                Some(_) => json::set(text, &["parent"], &json!(name), &writer.order),
                None => json::remove(text, &["parent"]),
            }
            writer.write(text, |_| position);
        }
        self.rewrite("Set parent".into(), chosen.into_iter().zip(texts), self.selection.clone())
    }

    /// Moves the selected entities one place on in the file, which is in front within a layer, or one place back.
    pub fn reorder(&mut self, later: bool) -> Outcome {
        let (chosen, scene) = (self.some_chosen()?, self.editable()?);
        let mut order = Vec::from_iter(0..self.listed());
        for step in 1..order.len() {
            let (from, to) =
                if later { (order.len() - step - 1, order.len() - step) } else { (step, step - 1) };
            if chosen.contains(&order[from]) && !chosen.contains(&order[to]) {
                order.swap(from, to);
            }
        }
        let moved = order.iter().enumerate().filter(|(place, index)| place != *index);
        let texts = Vec::from_iter(moved.map(|(place, &index)| (place, scene.entity(index).to_owned())));
        let selection = (0..order.len()).filter(|&place| chosen.contains(&order[place])).collect();
        self.rewrite(if later { "Bring forward" } else { "Send back" }.into(), texts, selection)
    }

    pub(crate) fn movers(&mut self) -> Result<Movers, String> {
        let (chosen, scene) = (self.some_chosen()?, self.editable()?);
        let heads = Vec::from_iter(
            chosen.iter().filter(|&&index| !scene.ancestors(index).any(|up| chosen.contains(&up))),
        );
        let families = scene.families(&chosen);
        let (things, cx) = (&self.stage.things, &*self.stage.engine.context());
        let mover = |&index: &usize| {
            let thing = things.get(index)?;
            Some(Mover {
                index,
                start: cx.get(thing.entity).unwrap_or_default(),
                step_to_local: thing.step_to_local(cx),
            })
        };
        Ok(Movers { heads: heads.into_iter().filter_map(mover).collect(), families })
    }

    /// Shows a move without making it.
    pub(crate) fn preview_move(&mut self, movers: &Movers, step: Vec2) {
        let cx = self.stage.engine.context();
        for Mover { index, start, step_to_local } in &movers.heads {
            let transform = Transform { position: start.position + *step_to_local * step, ..*start };
            // Every pool of the stage has room for every entity.
            let _ = cx.insert(self.stage.things[*index].entity, transform);
        }
        self.stage.survey(movers.families.iter().copied());
    }

    pub(crate) fn finish_move(&mut self, Movers { heads: movers, .. }: &Movers, step: Vec2) -> Outcome {
        let scene = self.editable()?;
        let moved = movers.iter().filter(|_| step != Vec2::ZERO);
        let mut texts =
            Vec::from_iter(moved.map(|mover| (mover.index, scene.entity(mover.index).to_owned())));
        let mut writer = self.position_writer();
        for ((_, text), mover) in texts.iter_mut().zip(movers) {
            writer.write(text, |position| position + mover.step_to_local * step);
        }
        self.rewrite(format!("Move {}", counted(movers.len())), texts, self.selection.clone())
    }

    pub(super) fn position_writer(&mut self) -> PositionWriter<'_, 'a> {
        PositionWriter {
            order: self.schema.entity_order(),
            stage: &mut self.stage,
            archetypes: HashMap::new(),
        }
    }

    fn rewrite(
        &mut self,
        label: String,
        texts: impl IntoIterator<Item = (usize, String)>,
        selection: BTreeSet<usize>,
    ) -> Outcome {
        let scene = self.editable()?;
        let splices = texts.into_iter().map(|(index, text)| scene.replacing(index, text)).collect();
        self.splice(label, splices, selection);
        Ok(())
    }
}
