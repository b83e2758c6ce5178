//! The desktop target itself: it presents frames at the display's pace and passes on input.

#![forbid(unsafe_code)]

mod tools;

use crate::input::{self, Keyboard};
use crate::pacing::Pacer;
use crate::pads::Pads;
use crate::renderer::{self, Renderer, Stage};
use crate::scaling::{self, Area, Viewport};
use crate::speaker::Speaker;
use crate::window;
use crate::{DesktopError, WindowOptions};
use brimful_engine::platform::{Color, DrawList, Event, Feedback, Files, Platform, Rumble, Screen, Storage};
use brimful_host::PlayerData;
use sdl2::EventPump;
use sdl2::event::{Event as SdlEvent, WindowEvent};
use sdl2::video::FullscreenType;
use std::time::{Duration, Instant};

/// A window that runs a game. SDL allows one at a time, and always on the same thread: on macOS, the main one.
///
/// F11 and Alt+Enter toggle fullscreen, and do not reach the game.
pub struct Desktop {
    /// Starts empty.
    pub player_data: PlayerData,
    files: Box<dyn Files>,
    screen: Screen,
    stack_bytes: [usize; 2],
    /// The part of the window that the game has, if not all of it.
    area: Option<Area>,
    visible: bool,
    opened: Instant,
    renderer: Box<dyn Renderer>,
    /// Absent when frames go as fast as they can.
    pacer: Option<Pacer>,
    events: EventPump,
    /// The event that ended a wait, until it is polled.
    waiting: Option<SdlEvent>,
    keyboard: Keyboard,
    /// In the window's points.
    pointer: Option<(i32, i32)>,
    last_pointer_event: Option<Event>,
    /// Looking for pads can take a good part of a second, so it waits until a frame is in the window.
    pads: Option<Pads>,
    /// The pad that was last plugged in or used, unless a key has been pressed since.
    pad_in_hand: Option<u8>,
    shown_a_frame: bool,
    looked_for_pads: bool,
    speaker: Speaker,
}

impl Desktop {
    /// Opens a window, and reserves the video memory for both texture stacks.
    pub fn open(files: Box<dyn Files>, options: WindowOptions<'_>) -> Result<Self, DesktopError> {
        let screen = options.screen;
        check_size(screen)?;
        let video = window::start_video(options.visible)?;
        let events = video.sdl().event_pump().map_err(DesktopError::Window)?;
        let renderer = renderer::open(&video, &options)?;
        let mut desktop = Self {
            player_data: PlayerData::default(),
            files,
            screen,
            stack_bytes: [options.sprite_bytes, options.text_bytes],
            area: None,
            visible: options.visible,
            opened: Instant::now(),
            pacer: options
                .paced
                .then(|| Pacer::new(window::refresh_hertz(renderer.window()), Duration::ZERO)),
            renderer,
            events,
            waiting: None,
            keyboard: Keyboard::new(),
            pointer: None,
            last_pointer_event: None,
            pads: None,
            pad_in_hand: None,
            shown_a_frame: false,
            looked_for_pads: false,
            speaker: if options.visible { Speaker::Unopened(video.sdl()) } else { Speaker::Silent },
        };
        if options.visible {
            desktop.set_fullscreen(options.fullscreen);
            desktop.renderer.window_mut().show();
        }
        Ok(desktop)
    }

    /// Copies the last frame at the game's resolution from the renderer that drew it: opaque, in rows from
    /// the top, and black before the first frame.
    ///
    /// # Panics
    /// If `pixels` is not as large as the screen.
    pub fn read_pixels(&mut self, pixels: &mut [Color]) {
        self.renderer.read(Stage::Finished, pixels);
    }

    /// As [`Desktop::read_pixels`], but the frame as it was before its grade.
    pub fn read_ungraded_pixels(&mut self, pixels: &mut [Color]) {
        self.renderer.read(Stage::Ungraded, pixels);
    }

    /// `software`, or the API and the device, such as `OpenGL 3.3 on llvmpipe`.
    pub fn renderer_name(&self) -> &str {
        self.renderer.name()
    }

    /// Whether the window covers its display.
    pub fn is_fullscreen(&self) -> bool {
        self.renderer.window().fullscreen_state() != FullscreenType::Off
    }

    /// Covers the display at its own resolution, or goes back to a window. A refusal is logged.
    pub fn set_fullscreen(&mut self, fullscreen: bool) {
        let wanted = if fullscreen { FullscreenType::Desktop } else { FullscreenType::Off };
        if let Err(error) = self.renderer.window_mut().set_fullscreen(wanted) {
            log::warn!("cannot switch between fullscreen and a window: {error}");
        }
    }

    /// Changes the text of the title bar.
    pub fn set_title(&mut self, title: &str) {
        let outcome = self.renderer.window_mut().set_title(&window::without_nul(title));
        outcome.expect("only a NUL makes a title invalid");
    }

    /// Runs a pad's low and high frequency motors at these strengths for up to 65 seconds, in place of any
    /// earlier rumble. It does nothing if there is no such pad, or it has no motors.
    pub fn rumble(&mut self, pad: u8, low: u16, high: u16, duration: Duration) {
        if let Some(pads) = &mut self.pads {
            pads.rumble(pad, low, high, duration);
        }
    }

    /// Draws a frame without showing it.
    ///
    /// # Panics
    /// If the list's screen or stacks are not the size that the window was opened or refitted for.
    pub fn draw(&mut self, list: &DrawList<'_>) {
        assert_eq!(
            (list.width, list.height, [list.sprites.bytes.len(), list.text.bytes.len()]),
            (self.screen.width, self.screen.height, self.stack_bytes),
            "a draw list must have the screen and the stack lengths that its window was opened for"
        );
        self.renderer.draw(list);
    }

    /// As [`Platform::poll_event`], but `claim` sees each of SDL's events first, and says if it keeps it.
    pub fn poll_unclaimed(&mut self, mut claim: impl FnMut(&SdlEvent) -> bool) -> Option<Event> {
        if self.shown_a_frame && !std::mem::replace(&mut self.looked_for_pads, true) {
            self.start_pads();
        }
        loop {
            if let Some(added) = self.pads.as_mut().and_then(Pads::admit) {
                return Some(self.note_device(added));
            }
            let event = self.waiting.take().or_else(|| self.events.poll_event())?;
            if !claim(&event)
                && let Some(translated) = self.translate(event)
            {
                return Some(self.note_device(translated));
            }
        }
    }

    fn viewport(&self) -> Viewport {
        let (width, height) = self.renderer.drawable_size();
        Viewport::within(self.screen, self.area.unwrap_or(Area { left: 0, top: 0, width, height }))
    }

    fn translate(&mut self, event: SdlEvent) -> Option<Event> {
        match event {
            SdlEvent::Quit { .. } => Some(Event::Quit),
            SdlEvent::KeyDown { scancode: Some(scancode), keymod, repeat: false, .. } => {
                if input::toggles_fullscreen(scancode, keymod) {
                    self.set_fullscreen(!self.is_fullscreen());
                    return None;
                }
                self.keyboard.set(scancode, true)
            }
            SdlEvent::KeyUp { scancode: Some(scancode), .. } => self.keyboard.set(scancode, false),
            SdlEvent::MouseButtonDown { mouse_btn, .. } => input::mouse_button(mouse_btn, true),
            SdlEvent::MouseButtonUp { mouse_btn, .. } => input::mouse_button(mouse_btn, false),
            SdlEvent::MouseMotion { x, y, .. } => {
                self.pointer = Some((x, y));
                self.locate_pointer()
            }
            SdlEvent::Window { win_event, .. } => self.window_changed(win_event),
            _ => self.pads.as_mut()?.translate(&event),
        }
    }

    fn window_changed(&mut self, change: WindowEvent) -> Option<Event> {
        use WindowEvent::{DisplayChanged, Exposed, FocusGained, FocusLost, Restored, SizeChanged};
        // After these, vsync may work where it did not, or at another rate.
        if let (Some(pacer), DisplayChanged(_) | Exposed | FocusGained | Restored) = (&mut self.pacer, change)
        {
            *pacer = Pacer::new(window::refresh_hertz(self.renderer.window()), self.opened.elapsed());
        }
        match change {
            FocusLost => Some(Event::FocusLost),
            // The picture has moved under the pointer.
            SizeChanged(..) => self.locate_pointer(),
            _ => None,
        }
    }

    /// An event if the pointer is over another of the game's pixels than before.
    fn locate_pointer(&mut self) -> Option<Event> {
        let (points, pixels) = (self.renderer.window().size(), self.renderer.drawable_size());
        let (x, y) = scaling::game_pixel(self.screen, self.viewport(), points, pixels, self.pointer?);
        let event = Event::Pointer { x, y };
        (self.last_pointer_event.replace(event) != Some(event)).then_some(event)
    }

    fn note_device(&mut self, event: Event) -> Event {
        match event {
            Event::PadAdded { pad } | Event::PadButton { pad, down: true, .. } => {
                self.pad_in_hand = Some(pad)
            }
            Event::PadAxis { pad, value, .. } if value.unsigned_abs() > 1 << 14 => {
                self.pad_in_hand = Some(pad)
            }
            Event::Key { down: true, .. } => self.pad_in_hand = None,
            _ => {}
        }
        event
    }

    fn start_pads(&mut self) {
        match self.renderer.window().subsystem().sdl().game_controller() {
            Ok(subsystem) => self.pads = Some(Pads::new(subsystem)),
            Err(error) => log::warn!("game pads will not work: {error}"),
        }
    }
}

impl Platform for Desktop {
    fn files(&mut self) -> &mut dyn Files {
        &mut *self.files
    }

    fn storage(&mut self) -> &mut dyn Storage {
        &mut self.player_data
    }

    fn poll_event(&mut self) -> Option<Event> {
        self.poll_unclaimed(|_| false)
    }

    fn now(&mut self) -> Duration {
        self.opened.elapsed()
    }

    /// # Panics
    /// If the list's screen or stacks are not the size that the window was opened for.
    fn present(&mut self, list: &DrawList<'_>) {
        self.draw(list);
        self.show_painted(|_| {});
    }

    fn sound_wanted(&mut self, load_follows: bool) -> usize {
        self.speaker.wanted(load_follows)
    }

    fn play(&mut self, feedback: Feedback<'_>) {
        self.speaker.play(feedback.sound);
        for &Rumble { pad, low, high, duration } in feedback.rumbles {
            if let Some(pad) = pad.or(self.pad_in_hand) {
                self.rumble(pad, low, high, duration);
            }
        }
    }
}

fn check_size(screen: Screen) -> Result<(), DesktopError> {
    let fits = [screen.width, screen.height].iter().all(|side| (1..=Screen::MAX_SIDE).contains(side));
    if fits { Ok(()) } else { Err(DesktopError::ScreenSize(screen)) }
}
