//! The `animator` component, which plays clips on an entity's sprite.

use super::Sprite;
use crate::assets::animations::{Clip, Step};
use crate::assets::{AnimationsRef, Assets, ClipName, FrameName, Name, Named, SheetRef};
use crate::debug::Warnings;
use crate::world::{Entity, World};
use serde::{Deserialize, Serialize};

/// Plays clips by setting the `sheet` and `frame` of the entity's sprite.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Animator {
    /// The clips: a file in `animations/`, or else the tags of the sheet with this id.
    pub animations: AnimationsRef,
    /// The clip that was last asked for, or the first unless one is given. It starts at once, unless it is
    /// playing already or must wait for a clip that is not overrideable.
    pub play: ClipName,
    /// Multiplies each clip's own speed. 0 pauses.
    pub speed: f32,
    /// Kept by the engine: how far it has played.
    pub playhead: Playhead,
}

/// How far an [`Animator`] has played.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Playhead {
    clip: ClipName,
    /// Since the step began, in the clip's unit of time.
    elapsed: u64,
    step: u32,
    stage: Stage,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Stage {
    /// About to start the playhead's clip, or the one asked for if it has none.
    #[default]
    Starting,
    Playing,
    /// Holding the last frame.
    Finished,
}

/// Sent when a clip reaches a frame that has `events`, or reaches its end and has an `end event`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ClipEvent {
    /// The entity with the animator.
    pub entity: Entity,
    /// The clip that it was playing.
    pub clip: ClipName,
    /// The event's name in the animations file.
    pub name: Name,
}

impl Animator {
    /// An animator that starts with `clip`.
    pub fn new(animations: impl Into<AnimationsRef>, clip: impl Into<ClipName>) -> Self {
        Self { animations: animations.into(), play: clip.into(), ..Self::default() }
    }

    /// The clip on show, which is not [`Animator::play`] while that waits.
    pub fn clip(&self) -> ClipName {
        if self.playhead.clip.is_none() { self.play } else { self.playhead.clip }
    }

    /// Whether the clip that was asked for has played to its end, and holds its last frame.
    pub fn is_finished(&self) -> bool {
        self.playhead.stage == Stage::Finished && self.playhead.clip == self.play
    }

    /// Starts `clip` from its beginning, even if it is playing already or would have had to wait.
    pub fn restart(&mut self, clip: impl Into<ClipName>) {
        (self.play, self.playhead) = (clip.into(), Playhead::default());
    }

    /// Asks for `clip`. An earlier request of this tick that cannot be overridden is not lost, but goes first.
    pub(crate) fn request(&mut self, assets: &Assets, clip: ClipName) {
        let holds = |name| assets.clip(self.animations, name).filter(|clip| !clip.is_overrideable());
        let Playhead { clip: current, stage, .. } = self.playhead;
        let is_free = current.is_none() || stage == Stage::Finished || holds(current).is_none();
        if let Some(earlier) = holds(self.play).filter(|earlier| is_free && earlier.name != current) {
            self.playhead = Playhead { clip: earlier.name, ..Playhead::default() };
        }
        self.play = clip;
    }

    /// The frame that an animator which has not run yet is about to show.
    #[inline]
    pub(super) fn opening_frame(&self, assets: &Assets) -> Option<(SheetRef, FrameName)> {
        if self.playhead.stage != Stage::Starting {
            return None;
        }
        let clip = assets.clip(self.animations, self.clip())?;
        Some((clip.sheet, step_of(assets, clip, 0).frame))
    }
}

impl Default for Animator {
    fn default() -> Self {
        Self {
            animations: AnimationsRef::NONE,
            play: ClipName::NONE,
            speed: 1.0,
            playhead: Playhead::default(),
        }
    }
}

/// Starts the clips that have been asked for, moves the others on if a tick has passed, and sets the sprites.
pub(crate) fn animate(world: &World, assets: &Assets, warnings: &Warnings, tick_passed: bool) {
    for (entity, animator, sprite) in &mut world.query::<(Entity, &mut Animator, Option<&mut Sprite>)>() {
        let shown = Player { world, assets, warnings, entity, animator }.update(tick_passed);
        if let (Some(shown), Some(sprite)) = (shown, sprite) {
            (sprite.sheet, sprite.frame) = shown;
        }
    }
}

/// Logs that code asked for a clip that is not there.
#[cold]
pub(crate) fn warn_of_clip(
    assets: &Assets,
    warnings: &Warnings,
    animations: AnimationsRef,
    clip: Named<'_, ClipName>,
) {
    if assets.clip(animations, ClipName::NONE).is_some() {
        let (described, name) = (Named::from(animations).describe(assets), clip.describe(assets));
        warnings.once((animations.hash(), clip.id.hash()), |f| write!(f, "the {described} have no {name}"));
    } else {
        warnings.missing(Named::from(animations), assets);
    }
}

#[inline]
fn step_of<'a>(assets: &'a Assets, clip: &Clip, step: u32) -> &'a Step {
    let (steps, step) = (assets.table.stack.get(clip.steps), step as usize);
    steps.get(step).unwrap_or_else(|| &steps[step % steps.len()])
}

/// One animator during one update.
struct Player<'a> {
    world: &'a World,
    assets: &'a Assets,
    warnings: &'a Warnings,
    entity: Entity,
    animator: &'a mut Animator,
}

impl<'a> Player<'a> {
    /// Gives the frame to show, if the clip is loaded.
    #[inline]
    fn update(&mut self, tick_passed: bool) -> Option<(SheetRef, FrameName)> {
        let Animator { animations, play, speed, playhead } = *self.animator;
        if let Some(clip) = self.assets.clip(animations, playhead.clip)
            && playhead.stage == Stage::Playing
            && playhead.clip == play
        {
            let step = step_of(self.assets, clip, playhead.step);
            let elapsed = playhead.elapsed.saturating_add(clip.tick_length(speed) * u64::from(tick_passed));
            if elapsed < step.length {
                self.animator.playhead.elapsed = elapsed;
                return Some((clip.sheet, step.frame));
            }
        }
        let clip = self.change(tick_passed)?;
        Some((clip.sheet, step_of(self.assets, clip, self.animator.playhead.step).frame))
    }

    /// The whole of an update, for a tick in which the frame may change. Gives the clip that it leaves playing.
    fn change(&mut self, tick_passed: bool) -> Option<&'a Clip> {
        let Animator { animations, playhead, .. } = *self.animator;
        let has_clip = playhead.stage != Stage::Starting || !playhead.clip.is_none();
        let current = self.assets.clip(animations, playhead.clip).filter(|_| has_clip);
        match (current, self.requested(current), playhead.stage) {
            (Some(clip), _, Stage::Starting) => Some(self.start(clip, 0)),
            (Some(clip), None, Stage::Finished) => Some(clip),
            (Some(clip), waiting, Stage::Playing) if waiting.is_none() || !clip.is_overrideable() => {
                Some(if tick_passed { self.advance(clip, waiting) } else { clip })
            }
            (_, requested, _) => Some(self.start(requested?, 0)),
        }
    }

    /// The clip that has been asked for, unless it is `current`. A request for a missing clip is dropped.
    fn requested(&mut self, current: Option<&Clip>) -> Option<&'a Clip> {
        let (Animator { animations, play, .. }, current) = (*self.animator, current.map(|clip| clip.name));
        if current == Some(play) {
            return None;
        }
        let requested = self.assets.clip(animations, play);
        if requested.is_none() {
            warn_of_clip(self.assets, self.warnings, animations, play.into());
        }
        self.animator.play = requested.map(|clip| clip.name).or(current).unwrap_or(play);
        requested.filter(|clip| Some(clip.name) != current)
    }

    fn start(&mut self, clip: &'a Clip, elapsed: u64) -> &'a Clip {
        self.animator.playhead = Playhead { clip: clip.name, elapsed, step: 0, stage: Stage::Playing };
        self.send_step_events(clip);
        clip
    }

    /// Goes through every step that a tick covers, so that none of their events is lost.
    fn advance(&mut self, mut clip: &'a Clip, mut waiting: Option<&'a Clip>) -> &'a Clip {
        let Animator { animations, speed, playhead, .. } = *self.animator;
        // A step that was left with more than its length, by a save or a changed file, ends now.
        let mut elapsed =
            playhead.elapsed.min(step_of(self.assets, clip, playhead.step).length) + clip.tick_length(speed);
        while let Some(over) =
            elapsed.checked_sub(step_of(self.assets, clip, self.animator.playhead.step).length)
        {
            elapsed = over;
            let end = if clip.total_steps == 0 { clip.steps.len() as u32 } else { clip.total_steps };
            if self.animator.playhead.step < end - 1 {
                self.animator.playhead.step += 1;
                self.send_step_events(clip);
                continue;
            }
            self.send(clip, clip.end_event);
            let next = || self.assets.clip(animations, clip.next).filter(|_| !clip.next.is_none());
            let Some(following) = waiting.take().or_else(next).or((clip.total_steps == 0).then_some(clip))
            else {
                self.animator.playhead =
                    Playhead { elapsed: 0, stage: Stage::Finished, ..self.animator.playhead };
                return clip;
            };
            elapsed = convert(over, clip.tick_length(speed), following.tick_length(speed));
            self.animator.play = following.name;
            clip = self.start(following, elapsed);
        }
        self.animator.playhead.elapsed = elapsed;
        clip
    }

    fn send_step_events(&self, clip: &Clip) {
        let events = step_of(self.assets, clip, self.animator.playhead.step).events;
        self.assets.table.stack.get(events).iter().for_each(|&name| self.send(clip, name));
    }

    fn send(&self, clip: &Clip, name: Name) {
        if !name.is_none() {
            // The engine reports a full queue when the tick ends.
            let _ = self.world.send(ClipEvent { entity: self.entity, clip: clip.name, name });
        }
    }
}

/// Carries part of a tick from one clip's unit to another's. Rounding up means that no frame is ever late.
fn convert(time: u64, from_tick: u64, to_tick: u64) -> u64 {
    if from_tick == to_tick {
        return time;
    }
    (u128::from(time) * u128::from(to_tick)).div_ceil(from_tick.max(1).into()) as u64
}
