//! A survey as a picture: each region to scale with its owners, and below that its use over time.

use super::survey::{Line, Survey};
use brimful_engine::TICKS_PER_SECOND;
use brimful_engine::memory::{Bytes, Region};
use std::fmt::Display;

const WIDTH: f64 = 900.0;
const LEFT: f64 = 84.0;
const PLOT: f64 = 640.0;
const ROW: f64 = 30.0;
const CHART: f64 = 44.0;
/// About how wide a letter is.
const LETTER: f64 = 6.8;

const INK: &str = "#1f2430";
const FREE: &str = "#e9ecf2";
const OVER: &str = "#d62828";
const HUES: [&str; 6] = ["#2f6fb3", "#c46a1b", "#2d8659", "#8659b5", "#b5446e", "#5b6b7f"];

#[derive(Default)]
struct Drawing {
    shapes: String,
    /// Where the next row starts.
    y: f64,
}

impl Drawing {
    fn rect(&mut self, x: f64, width: f64, height: f64, fill: &str, hint: impl Display) {
        let (y, hint) = (self.y, escaped(hint));
        self.shapes += &format!(
            r#"<rect x="{x:.1}" y="{y}" width="{width:.1}" height="{height}" fill="{fill}"><title>{hint}</title></rect>"#
        );
        self.shapes.push('\n');
    }

    fn text(&mut self, x: f64, below: f64, style: &str, text: impl Display) {
        self.shapes +=
            &format!("<text x=\"{x:.1}\" y=\"{}\" {style}>{}</text>\n", self.y + below, escaped(text));
    }

    /// A box with its name in it, if that fits.
    fn named_rect(&mut self, x: f64, width: f64, fill: &str, name: &str, hint: impl Display) {
        self.rect(x, (width - 0.5).max(width / 2.0), 22.0, fill, hint);
        if (name.chars().count() + 1) as f64 * LETTER < width {
            self.text(x + 4.0, 15.0, r##"fill="#fff""##, name);
        }
    }

    fn heading(&mut self, text: impl Display) {
        self.text(12.0, 26.0, r#"font-size="15" font-weight="bold""#, text);
        self.y += 40.0;
    }
}

/// XML has no way to write most control characters, even escaped.
fn escaped(text: impl Display) -> String {
    let text = text
        .to_string()
        .replace(|letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}'), "\u{fffd}");
    html_escape::encode_text(&text).into_owned()
}

pub fn draw(title: &str, survey: &Survey) -> String {
    let (mut drawing, (capacity, peak)) = (Drawing::default(), survey.totals());
    let lines = Vec::from_iter(survey.region_lines().filter(|(_, line)| line.capacity.max(line.peak) > 0));
    drawing.heading(format_args!("{title}: {} reserved, {} at the peaks", Bytes(capacity), Bytes(peak)));
    let largest = lines.iter().map(|(_, line)| line.capacity.max(line.peak)).max().unwrap_or(1);
    lines
        .iter()
        .for_each(|(region, line)| draw_region(&mut drawing, survey, *region, line, PLOT / largest as f64));

    if let Some(run) = survey.runs.iter().rev().max_by_key(|run| run.samples.len()) {
        let ticks = run.samples.len();
        drawing.heading(format_args!("Use during {} ({} s)", run.name, ticks / TICKS_PER_SECOND as usize));
        let (mut x, names) = (LEFT, Vec::from_iter(survey.scenes.keys()));
        for (visit, hue) in run.samples.chunk_by(|a, b| a.0 == b.0).zip(HUES.iter().cycle()) {
            let (scene, width) = (visit[0].0, PLOT * visit.len() as f64 / ticks as f64);
            drawing.named_rect(x, width, hue, names[scene], names[scene]);
            x += width;
        }
        drawing.text(12.0, 15.0, "", "top scene");
        drawing.y += ROW;
        for (region, line) in &lines {
            let columns = run.samples.chunks(ticks.div_ceil(PLOT as usize / 2).max(1));
            let highs = columns.map(|column| {
                (column.len(), column.iter().map(|sample| sample.1[*region as usize]).max().unwrap_or(0))
            });
            draw_chart(
                &mut drawing,
                *region,
                line,
                highs.map(|(length, high)| (PLOT * length as f64 / ticks as f64, high)),
            );
        }
    }
    let (height, shapes) = (drawing.y + 8.0, drawing.shapes);
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{height}\" viewBox=\"0 0 {WIDTH} {height}\" \
         font-family=\"sans-serif\" font-size=\"12\" fill=\"{INK}\">\n<rect width=\"{WIDTH}\" height=\"{height}\" fill=\"#fff\"/>\n{shapes}</svg>\n"
    )
}

fn draw_region(drawing: &mut Drawing, survey: &Survey, region: Region, line: &Line<'_>, scale: f64) {
    let [capacity, peak] = [line.capacity, line.peak].map(|bytes| bytes as f64 * scale);
    drawing.text(12.0, 15.0, "", region.name());
    drawing.rect(LEFT, capacity, 22.0, FREE, format_args!("capacity {}", Bytes(line.capacity)));
    drawing.rect(LEFT, peak, 22.0, "#9aa7b8", format_args!("peak {} in {}", Bytes(line.peak), line.scene));
    let mut x = LEFT;
    for ((name, bytes), hue) in survey.owners(line.scene, region).into_iter().zip(HUES.iter().cycle()) {
        drawing.named_rect(x, bytes as f64 * scale, hue, &name, format_args!("{name} {}", Bytes(bytes)));
        x += bytes as f64 * scale;
    }
    if peak > capacity {
        drawing.rect(LEFT + capacity, peak - capacity, 22.0, OVER, "over budget");
    }
    drawing.text(
        LEFT + capacity.max(peak) + 8.0,
        15.0,
        "",
        format_args!("{} of {}", Bytes(line.peak), Bytes(line.capacity)),
    );
    drawing.y += ROW;
}

/// `steps` are widths and the bytes in use over each.
fn draw_chart(
    drawing: &mut Drawing,
    region: Region,
    line: &Line<'_>,
    steps: impl Iterator<Item = (f64, u32)>,
) {
    let (full, base) = (line.capacity.max(line.peak), drawing.y + CHART);
    drawing.text(12.0, CHART / 2.0 + 4.0, "", region.name());
    drawing.text(LEFT + PLOT + 8.0, 10.0, "", Bytes(full));
    drawing.rect(LEFT, PLOT, CHART, FREE, region.name());
    let outline =
        String::from_iter(steps.map(|(width, bytes)| {
            format!("V{:.1}h{width:.3}", base - CHART * f64::from(bytes) / full as f64)
        }));
    let fill = if line.peak > line.capacity { OVER } else { HUES[0] };
    drawing.shapes += &format!("<path d=\"M{LEFT} {base}{outline}V{base}z\" fill=\"{fill}\"/>\n");
    drawing.y += CHART + 8.0;
}
