//! The processor time of the editor's frames in a crowded scene: the interface, its triangles and the scene's draw
//! list, with the journal. The GPU's part is left out.
//!
//! `cargo bench -p brimful-editor --bench frames [-- ENTITIES]`

use brimful_editor::{Editor, Workspace};
use brimful_engine::{Color, vec2};
use brimful_host::{GameFiles, encode_png};
use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect};
use rustix::time::{ClockId, clock_gettime};
use std::time::Duration;

const FRAMES: usize = 120;

struct Bench {
    editor: Editor<'static>,
    context: egui::Context,
    quads: usize,
}

impl Bench {
    fn frame(&mut self, events: impl IntoIterator<Item = Event>) -> Duration {
        let now =
            || Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).expect("a time after the start");
        let (start, window) = (now(), Rect::from_min_size(Pos2::ZERO, egui::vec2(1920.0, 1080.0)));
        let input = egui::RawInput {
            screen_rect: Some(window),
            events: events.into_iter().collect(),
            ..Default::default()
        };
        let mut output = self.context.run_ui(input, |ui| self.editor.show(ui));
        output.textures_delta.clear();
        std::hint::black_box(self.context.tessellate(output.shapes, 1.0));
        self.quads = self.editor.draw(|list| list.quads.len());
        self.editor.needs_another_frame();
        now() - start
    }

    /// Prints a row for the frames that these events make, one each.
    fn row(&mut self, name: &str, events: impl IntoIterator<Item = Event>) {
        let mut times = Vec::from_iter(events.into_iter().map(|event| self.frame([event])));
        times.sort();
        let [median, worst] =
            [times[times.len() / 2], times[times.len() - 1]].map(|time| time.as_secs_f64() * 1e3);
        println!("| {name} | {} | {median:.2} | {worst:.2} |", self.quads);
    }

    /// Lets the trial that follows an edit go by.
    fn rest(&mut self) -> Duration {
        (0..30).map(|_| self.frame([])).max().unwrap_or_default()
    }

    fn drag(&mut self, name: &str, from: Pos2) -> Event {
        let to = |frame: usize| from + egui::vec2(2.0, 1.0) * (8 + frame) as f32;
        let button = |pos, pressed| Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        };
        self.frame([Event::PointerMoved(from)]);
        self.frame([button(from, true)]);
        self.row(name, (0..FRAMES).map(|frame| Event::PointerMoved(to(frame))));
        button(to(FRAMES), false)
    }
}

fn key(modifiers: Modifiers, key: Key) -> Event {
    Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers }
}

fn wheel(x: f32, y: f32) -> Event {
    let (unit, phase, source) =
        (egui::MouseWheelUnit::Line, egui::TouchPhase::Move, egui::MouseWheelSource::Wheel);
    Event::MouseWheel { unit, delta: egui::vec2(x, y), phase, source, modifiers: Modifiers::NONE }
}

fn crowd(count: usize) -> GameFiles {
    let side = count.isqrt();
    let entity = |number: usize| {
        let position = [number % side * 24, number / side * 24];
        format!(
            r#"    {{"archetype": "crate", "components": {{"transform": {{"position": {position:?}}}}}}}"#
        )
    };
    let scene =
        format!("{{\n  \"entities\": [\n{}\n  ]\n}}\n", Vec::from_iter((0..count).map(entity)).join(",\n"));
    let archetype = r#"{"components": {"transform": {}, "sprite": {"image": "crate"}, "collider": {}}}"#;
    GameFiles::in_memory([
        (
            "game.json".into(),
            format!(r#"{{"start": "crowd", "memory": {{"entities": {count}}}}}"#).into_bytes(),
        ),
        ("scenes/crowd.json".into(), scene.into()),
        ("archetypes/crate.json".into(), archetype.into()),
        ("sprites/crate.png".into(), encode_png(16, &[Color::WHITE; 256])),
    ])
}

fn main() {
    let count = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(10_000);
    let (mut workspace, journals) =
        (Workspace::open(crowd(count), &|_| {}, None).unwrap(), tempfile::tempdir().unwrap());
    workspace.keep_journal(journals.path()).unwrap();
    let mut bench = Bench { editor: Editor::new(workspace), context: egui::Context::default(), quads: 0 };
    // All of the scene is in view, and snapping is off so that every frame of a drag moves something.
    bench.rest();
    bench.frame([key(Modifiers::NONE, Key::Home), key(Modifiers::NONE, Key::G)]);
    bench.rest();

    println!("| {count} entities | Quads | Median ms | Worst ms |\n|---|--:|--:|--:|");
    let back_and_forth = || (0..FRAMES).map(|frame| if frame % 2 == 0 { 1.0 } else { -1.0 });
    bench.frame([Event::PointerMoved(Pos2::new(90.0, 400.0))]);
    bench.row("Scrolling the list", (0..FRAMES).map(|_| wheel(0.0, -3.0)));
    bench.frame([Event::PointerMoved(bench.editor.in_window(vec2(240.0, 240.0)))]);
    bench.rest();
    bench.row("Panning", back_and_forth().map(|way| wheel(way, 0.0)));
    bench.row("Zooming", back_and_forth().map(|way| wheel(0.0, way)));

    let grabbed = bench.editor.in_window(vec2(0.0, 0.0));
    let release = bench.drag("Selecting by a box", grabbed - egui::vec2(20.0, 4.0));
    bench.frame([release]);
    for (which, choose) in
        [("one", key(Modifiers::NONE, Key::Escape)), ("all", key(Modifiers::COMMAND, Key::A))]
    {
        bench.frame([choose]);
        let release = bench.drag(&format!("Dragging {which}"), grabbed);
        bench.row(&format!("Dropping {which}"), [release]);
        assert_eq!(
            bench.editor.workspace.document().unsaved().count(),
            1,
            "the drag should have moved something"
        );
        bench.row(&format!("Undoing the move of {which}"), [key(Modifiers::COMMAND, Key::Z)]);
    }
    println!("| The trial after an edit | | | {:.2} |", bench.rest().as_secs_f64() * 1e3);
}
