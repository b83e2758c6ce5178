//! Time per system and per scope, as a tree.

use super::{BAR_COLOR, bar, number};
use brimful_engine::debug::Listener;
use brimful_host::{Profiler, Span};
use egui::{Grid, RichText, ScrollArea, Ui};

/// How long each set of figures covers, which keeps them still for long enough to read.
const PERIOD_NANOS: u64 = 500_000_000;

#[derive(Default)]
struct Row {
    name: &'static str,
    calls: u64,
    nanos: u64,
    worst_nanos: u64,
    /// In the order in which they first ran.
    inside: Vec<Row>,
}

pub(super) struct Timings {
    profiler: Profiler,
    /// Those whose outermost scope has not ended yet.
    spans: Vec<Span>,
    gathering: Row,
    since_nanos: u64,
    /// Its own time is that of the period.
    shown: Row,
}

impl Timings {
    pub fn start() -> Self {
        let profiler = Profiler::start();
        let since_nanos = profiler.now_nanos();
        Self { profiler, spans: Vec::new(), gathering: Row::default(), since_nanos, shown: Row::default() }
    }

    pub fn show(&mut self, ui: &mut Ui) {
        self.gather();
        ui.ctx().request_repaint();
        if !Listener::CAN_HEAR {
            ui.weak("This build was made without the `profiling` feature.");
        }
        ScrollArea::both().id_salt("time").auto_shrink(false).show(ui, |ui| {
            Grid::new("scopes").striped(true).show(ui, |ui| {
                ui.strong("Scope");
                ui.strong("Share");
                ["Mean µs", "Worst µs", "Calls/s"]
                    .into_iter()
                    .for_each(|title| number(ui, RichText::new(title).strong()));
                ui.end_row();
                self.shown.show_inside(ui, 0, self.shown.nanos, self.shown.nanos);
            });
        });
    }

    fn gather(&mut self) {
        self.profiler.take(|span| self.spans.push(span));
        let whole = self.spans.iter().rposition(|span| span.depth == 0).map_or(0, |last| last + 1);
        let mut ended = Vec::from_iter(self.spans.drain(..whole));
        self.spans.truncate(Profiler::MAX_SPANS);
        ended.sort_by_key(|span| (span.start_nanos, span.depth));
        let mut path = Vec::new();
        for span in ended {
            path.truncate(span.depth as usize);
            path.push(span.name);
            let row = path.iter().fold(&mut self.gathering, |row, name| row.child(name));
            (row.calls, row.nanos, row.worst_nanos) =
                (row.calls + 1, row.nanos + span.nanos, row.worst_nanos.max(span.nanos));
        }
        let now = self.profiler.now_nanos();
        if now - self.since_nanos >= PERIOD_NANOS {
            let nanos = now - std::mem::replace(&mut self.since_nanos, now);
            self.shown = Row { nanos, ..std::mem::take(&mut self.gathering) };
        }
    }
}

impl Row {
    fn child(&mut self, name: &'static str) -> &mut Self {
        let place = self.inside.iter().position(|row| row.name == name).unwrap_or_else(|| {
            self.inside.push(Self { name, ..Self::default() });
            self.inside.len() - 1
        });
        &mut self.inside[place]
    }

    /// Bars are shares of `whole_nanos`, which below the top is the time of the outermost scope.
    fn show_inside(&self, ui: &mut Ui, depth: usize, whole_nanos: u64, period_nanos: u64) {
        for row in &self.inside {
            // A system goes by its path, which starts with its crate.
            let name = row.name.split_once("::").map_or(row.name, |(_, rest)| rest);
            ui.label(format!("{}{name}", "   ".repeat(depth))).on_hover_text(row.name);
            bar(ui, row.nanos as f32 / whole_nanos.max(1) as f32, 0.0, BAR_COLOR);
            for nanos in [row.nanos / row.calls.max(1), row.worst_nanos] {
                number(ui, format!("{:.*}", usize::from(nanos < 1_000_000), nanos as f64 / 1e3));
            }
            number(ui, format!("{:.0}", row.calls as f64 * 1e9 / period_nanos as f64));
            ui.end_row();
            row.show_inside(ui, depth + 1, if depth == 0 { row.nanos } else { whole_nanos }, period_nanos);
        }
    }
}
