//! The pointer over the scene: panning, zooming, selecting, dragging and placing.

use super::Editor;
use super::view::View;
use crate::stage::{Look, Thing};
use crate::workspace::{Movers, Outcome, Workspace};
use brimful_engine::{Bounds, Vec2};
use egui::{
    CursorIcon, Event, Key, Modifiers, Painter, PointerButton, Pos2, Rect, Response, Sense, Ui, vec2,
};
use std::collections::{BTreeSet, HashMap};

/// How far a marker reaches from its entity, in points.
pub(super) const MARKER_RADIUS: f32 = 6.0;

/// How fast the view follows a drag that has left the canvas, in points a second for each point that it is out.
const EDGE_SCROLL_RATE: f32 = 8.0;

/// How far a notch of the wheel pans.
const WHEEL_POINTS: f32 = 48.0;

pub(super) enum Gesture {
    Pan,
    /// From a point of the world, adding to what was selected.
    Box(Vec2, BTreeSet<usize>),
    Move {
        movers: Movers,
        /// Where the pointer was, and the entity under it, which is the one that snaps.
        from: Vec2,
        origin: Vec2,
        step: Vec2,
    },
}

/// An archetype that is being dragged from the palette.
pub(super) struct Carried(pub String);

#[derive(Default)]
pub(super) struct Canvas {
    pub view: View,
    pub snap: bool,
    pub grid: f32,
    pub shows_grid: bool,
    pub shows_markers: bool,
    /// The archetype that each click places.
    pub placing: Option<String>,
    /// Where in the world the pointer is, if it is over the canvas.
    pub pointer: Option<Vec2>,
    pub hovered: Option<usize>,
    pub gesture: Option<Gesture>,
    /// Whether the key that switches snapping is held.
    snap_switched: bool,
    /// What the wheel has turned towards the next step of zoom.
    wheel: f32,
    scene: Option<String>,
    other_views: HashMap<String, View>,
}

impl Canvas {
    pub fn new() -> Self {
        Self { snap: true, grid: 8.0, shows_grid: true, shows_markers: true, ..Self::default() }
    }

    pub fn is_moving(&self) -> bool {
        matches!(self.gesture, Some(Gesture::Move { .. }))
    }

    /// The nearest point of the grid or, without snapping, the nearest whole pixel.
    pub fn snapped(&self, point: Vec2) -> Vec2 {
        let spacing = if self.snap != self.snap_switched { self.grid } else { 1.0 };
        (point / spacing).round() * spacing
    }

    /// Gives up a drag or placing, and says whether there was any.
    pub fn cancel(&mut self, workspace: &mut Workspace<'_>) -> bool {
        if self.is_moving() {
            workspace.reload();
        }
        self.gesture.take().is_some() || self.placing.take().is_some()
    }

    /// What picks a thing, in the window.
    pub fn target(&self, thing: &Thing) -> Rect {
        match thing.look {
            Look::Picture => self.view.rect(thing.bounds).expand(1.0),
            _ if self.shows_markers => {
                Rect::from_pos(self.view.in_window(thing.origin)).expand(MARKER_RADIUS)
            }
            _ => Rect::NOTHING,
        }
    }

    /// What is under a point, from the front.
    fn under(&self, things: &[Thing], point: Pos2) -> Vec<usize> {
        let mut found =
            Vec::from_iter((0..things.len()).filter(|&index| self.target(&things[index]).contains(point)));
        found.sort_by_key(|&index| std::cmp::Reverse((things[index].layer, index)));
        found
    }

    /// Each scene keeps its own view, and opens at what its camera sees.
    fn follow_scene(&mut self, workspace: &mut Workspace<'_>, area: Rect, pixels_per_point: f32) {
        self.view.place(area, pixels_per_point);
        if self.scene.as_deref() != Some(workspace.scene_id()) {
            self.other_views
                .extend(self.scene.replace(workspace.scene_id().into()).map(|scene| (scene, self.view)));
            match self.other_views.get(workspace.scene_id()) {
                Some(view) => self.view = *view,
                None => self.view.fit(game_screen(workspace), f32::INFINITY),
            }
            self.view.place(area, pixels_per_point);
        }
    }

    fn navigate(&mut self, ui: &Ui, response: &Response) {
        let is_panning = matches!(self.gesture, Some(Gesture::Pan)) && response.dragged();
        if is_panning
            || response.dragged_by(PointerButton::Middle)
            || response.dragged_by(PointerButton::Secondary)
        {
            self.view.pan(if response.drag_started() {
                response.total_drag_delta().unwrap_or_default()
            } else {
                response.drag_delta()
            });
            ui.set_cursor_icon(CursorIcon::Grabbing);
        } else if let Some(point) = response
            .interact_pointer_pos()
            .filter(|&point| self.gesture.is_some() && !response.rect.contains(point))
        {
            let seconds = ui.input(|input| input.stable_dt.min(0.05));
            self.view.pan((response.rect.clamp(point) - point) * EDGE_SCROLL_RATE * seconds);
            ui.request_repaint();
        }
        let Some(point) = ui.pointer_latest_pos().filter(|_| response.contains_pointer()) else { return };
        for event in ui.input(|input| input.events.clone()) {
            let Event::MouseWheel { delta, modifiers, .. } = event else { continue };
            let delta = if modifiers.shift { vec2(delta.x + delta.y, 0.0) } else { delta };
            self.view.pan(vec2(delta.x * WHEEL_POINTS, 0.0));
            self.wheel += delta.y;
            self.view.zoom_about(self.view.in_world(point), self.wheel as i32);
            self.wheel = self.wheel.fract();
        }
    }

    /// A second click in one place goes on to what is behind.
    fn click(&self, workspace: &mut Workspace<'_>, point: Pos2, modifiers: Modifiers) {
        let (under, selection) = (self.under(workspace.things(), point), &mut workspace.selection);
        if modifiers.shift || modifiers.command {
            return under.first().into_iter().for_each(|&index| toggle(selection, index));
        }
        let current = under.iter().position(|index| selection.len() == 1 && selection.contains(index));
        *selection =
            under.get(current.map_or(0, |place| (place + 1) % under.len())).copied().into_iter().collect();
    }

    fn begin_drag(&mut self, workspace: &mut Workspace<'_>, point: Pos2, modifiers: Modifiers) -> Gesture {
        let (from, mut under) = (self.view.in_world(point), self.under(workspace.things(), point));
        // A backdrop must be selected before it can be moved, or there would be nowhere to start a box.
        let area = |Bounds { min, max }| (max - min).element_product();
        let largest = area(game_screen(workspace)) / 2.0;
        let is_backdrop = |thing: &Thing| thing.look == Look::Picture && area(thing.bounds) > largest;
        under.retain(|&index| index < workspace.listed() && !modifiers.shift);
        under
            .retain(|index| workspace.selection.contains(index) || !is_backdrop(&workspace.things()[*index]));
        let Some(&grabbed) = under.iter().find(|index| workspace.selection.contains(index)).or(under.first())
        else {
            let adds = modifiers.shift || modifiers.command;
            return Gesture::Box(from, if adds { workspace.selection.clone() } else { BTreeSet::new() });
        };
        if !workspace.selection.contains(&grabbed) {
            workspace.selection = [grabbed].into();
        }
        let origin = workspace.things()[grabbed].origin;
        Gesture::Move { movers: workspace.movers().unwrap_or_default(), from, origin, step: Vec2::ZERO }
    }

    fn drag(&mut self, workspace: &mut Workspace<'_>, point: Pos2, modifiers: Modifiers) {
        let (mut gesture, to) = (self.gesture.take(), self.view.in_world(point));
        match &mut gesture {
            Some(Gesture::Box(from, kept)) => {
                let area = Rect::from_two_pos(self.view.in_window(*from), point);
                // What lies all around the box, such as a backdrop, was not meant.
                let is_inside = |target: Rect| area.intersects(target) && !target.contains_rect(area);
                let things = workspace.things().iter().take(workspace.listed()).enumerate();
                let inside =
                    things.filter(|(_, thing)| is_inside(self.target(thing))).map(|(index, _)| index);
                workspace.selection = inside.chain(kept.iter().copied()).collect();
            }
            Some(Gesture::Move { movers, from, origin, step }) => {
                let (pulled, free) = (to - *from, self.snapped(*origin + to - *from) - *origin);
                let along = if pulled.x.abs() > pulled.y.abs() { Vec2::X } else { Vec2::Y };
                let new = if modifiers.shift { free * along } else { free };
                if std::mem::replace(step, new) != new {
                    workspace.preview_move(movers, new);
                }
            }
            Some(Gesture::Pan) | None => {}
        }
        self.gesture = gesture;
    }

    fn interact(&mut self, ui: &Ui, response: &Response, workspace: &mut Workspace<'_>) -> Outcome {
        let (modifiers, pressed_at, space) =
            ui.input(|input| (input.modifiers, input.pointer.press_origin(), input.key_down(Key::Space)));
        if response.drag_started_by(PointerButton::Primary) && (space || self.placing.is_none()) {
            self.gesture = if space {
                Some(Gesture::Pan)
            } else {
                pressed_at.map(|at| self.begin_drag(workspace, at, modifiers))
            };
        }
        self.snap_switched = modifiers.command && (self.gesture.is_some() || self.placing.is_some());
        self.navigate(ui, response);
        let latest = ui.pointer_latest_pos();
        let over = latest.filter(|_| response.contains_pointer());
        self.pointer = over.map(|point| self.view.in_world(point));
        self.hovered = over
            .filter(|_| self.gesture.is_none() && self.placing.is_none())
            .and_then(|point| self.under(workspace.things(), point).first().copied());
        if let Some(point) = latest {
            self.drag(workspace, point, modifiers);
        }

        match self.gesture.take_if(|_| !response.dragged()) {
            Some(Gesture::Move { movers, step, .. }) => return workspace.finish_move(&movers, step),
            Some(_) => return Ok(()),
            None => {}
        }
        let Some(point) = over else { return Ok(()) };
        let released = response.clicked() || response.drag_stopped_by(PointerButton::Primary);
        let dropped = response.dnd_release_payload::<Carried>().map(|carried| carried.0.clone());
        if let Some(archetype) = dropped.or(self.placing.clone().filter(|_| released)) {
            return workspace.place(Some(&archetype), self.snapped(self.view.in_world(point)));
        }
        if response.clicked() {
            self.click(workspace, point, modifiers);
        } else if let Some(index) =
            self.hovered.filter(|index| response.secondary_clicked() && !workspace.selection.contains(index))
        {
            workspace.selection = [index].into();
        }
        Ok(())
    }
}

impl Editor<'_> {
    /// Gives the painter for the marks, which wait for the frame's commands.
    pub(super) fn show_canvas(&mut self, ui: &mut Ui) -> Painter {
        let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::CLICK | Sense::DRAG);
        self.canvas.follow_scene(&mut self.workspace, response.rect, ui.pixels_per_point());
        if self.playback.is_some() {
            self.canvas.pointer = None;
        } else {
            let outcome = self.canvas.interact(ui, &response, &mut self.workspace);
            self.report(outcome);
            if !(response.secondary_clicked() && self.canvas.placing.take().is_some()) {
                response.context_menu(|ui| self.selection_menu(ui));
            }
        }
        painter
    }
}

/// The part of the world that the game shows first.
pub(super) fn game_screen(workspace: &mut Workspace<'_>) -> Bounds {
    let cx = workspace.stage.engine.context();
    Bounds { min: cx.projection().to_world(Vec2::ZERO), max: cx.projection().to_world(cx.screen_size()) }
}

pub(super) fn toggle(selection: &mut BTreeSet<usize>, index: usize) {
    if !selection.remove(&index) {
        selection.insert(index);
    }
}
