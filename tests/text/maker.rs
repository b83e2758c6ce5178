//! Makes small TrueType and OpenType fonts of 16 units to the em, so that a unit is a pixel at their own size.

use std::collections::BTreeMap;

#[derive(Clone)]
pub enum Outline {
    /// One contour of straight lines.
    Polygon(Vec<[i16; 2]>),
    /// A circle, as near as four curves come, in a square of this side.
    Round(i16),
    /// Other glyphs, each moved right by so much. TrueType only.
    Parts(Vec<(char, i16)>),
}

pub fn block(width: i16, height: i16) -> Outline {
    Outline::Polygon(vec![[0, 0], [0, height], [width, height], [width, 0]])
}

#[derive(Clone, Default)]
pub struct Font {
    ascent: i16,
    glyphs: BTreeMap<char, (i16, Outline)>,
    tables: BTreeMap<&'static str, Vec<u8>>,
}

/// A font of plain blocks, whose lines are 4 pixels high with the baseline at 3.
pub fn blocks() -> Font {
    Font::new(3)
        .glyph(' ', 2, Outline::Polygon(Vec::new()))
        .glyph('-', 2, Outline::Polygon(vec![[0, 1], [0, 2], [1, 2], [1, 1]]))
        .glyph('A', 3, block(2, 2))
        .glyph('V', 2, block(1, 3))
        .glyph('O', 17, Outline::Round(16))
        .glyph('\u{301}', 0, Outline::Polygon(vec![[-2, 2], [-2, 3], [-1, 3], [-1, 2]]))
        .glyph('Ж', 4, block(3, 1))
        .glyph('𝄞', 2, block(1, 1))
}

/// A font with a different slanted shape for each digit and small letter.
pub fn alphabet() -> Font {
    ('0'..='9').chain('a'..='z').zip(0..).fold(Font::new(13), |font, (code, index)| {
        let corners = vec![[0, -(index % 3)], [index % 4, 12], [9, 11 - index / 4], [7, 0]];
        font.glyph(code, 10, Outline::Polygon(corners))
    })
}

impl Font {
    pub fn new(ascent: i16) -> Self {
        Self { ascent, ..Self::default() }
    }

    pub fn glyph(mut self, code: char, advance: i16, outline: Outline) -> Self {
        self.glyphs.insert(code, (advance, outline));
        self
    }

    /// Adds a `kern` table. The pairs must be sorted.
    pub fn kern(mut self, pairs: &[(char, char, i16)]) -> Self {
        let count = pairs.len() as i16;
        let records = pairs.iter().flat_map(|&(left, right, amount)| [self.id(left), self.id(right), amount]);
        let table = words([0, 1, 0, 14 + 6 * count, 1, count, 0, 0, 0].into_iter().chain(records));
        self.tables.insert("kern", table);
        self
    }

    /// Adds a `GPOS` table with a lookup for each pair. The first two are Latin's: one lists glyphs, and one
    /// lists classes inside an extension. The others are Cyrillic's.
    pub fn gpos(mut self, pairs: &[(char, char, i16)]) -> Self {
        let lookups = pairs.iter().enumerate().map(|(index, &(left, right, amount))| {
            let (left, right) = (self.id(left), self.id(right));
            let coverage = words([1, 1, left]);
            if index == 1 {
                let classes = [words([1, left, 1, 0]), words([1, right, 1, 1])];
                let pairs = linked(
                    &[2, LINK, 4, 0, LINK, LINK, 1, 2, 0, amount],
                    [coverage].into_iter().chain(classes),
                );
                linked(&[9, 0, 1, LINK], [[words([1, 2, 0, 8]), pairs].concat()])
            } else {
                linked(
                    &[2, 0, 1, LINK],
                    [linked(&[1, LINK, 4, 0, 1, LINK], [coverage, words([1, right, amount])])],
                )
            }
        });
        let count = pairs.len() as i16;
        let lookups = linked(&[vec![count], vec![LINK; pairs.len()]].concat(), lookups);
        let tagged = |tags: [&[u8; 4]; 2], items: [Vec<u8>; 2]| {
            let [[a, b], [c, d]] =
                tags.map(|tag| [0, 2].map(|at| i16::from_be_bytes([tag[at], tag[at + 1]])));
            linked(&[2, a, b, LINK, c, d, LINK], items)
        };
        let scripts = tagged(
            [b"cyrl", b"latn"],
            [1, 0].map(|feature| linked(&[LINK, 0], [words([0, -1, 1, feature])])),
        );
        let features =
            tagged([b"kern"; 2], [words([0, 2, 0, 1]), words([0, count - 2].into_iter().chain(2..count))]);
        self.tables.insert("GPOS", linked(&[1, 0, LINK, LINK, LINK], [scripts, features, lookups]));
        self
    }

    pub fn truetype(&self) -> Vec<u8> {
        let (mut glyf, mut loca) = (Vec::new(), vec![0, 0]);
        for (_, outline) in self.glyphs.values() {
            glyf.extend(match outline {
                Outline::Polygon(points) => simple_glyph(points, true),
                &Outline::Round(side) => simple_glyph(&[[0, 0], [0, side], [side, side], [side, 0]], false),
                Outline::Parts(parts) => {
                    let more = |index| if index + 1 < parts.len() { 0x20 } else { 0 };
                    let records = parts
                        .iter()
                        .enumerate()
                        .flat_map(|(index, &(code, x))| [3 | more(index), self.id(code), x, 0]);
                    words([-1, 0, 0, 0, 0].into_iter().chain(records))
                }
            });
            glyf.resize(glyf.len().next_multiple_of(2), 0);
            loca.push(glyf.len() as i16 / 2);
        }
        self.file(b"\0\x01\0\0", [("glyf", glyf), ("loca", words(loca))])
    }

    pub fn cff(&self) -> Vec<u8> {
        let programs = self.glyphs.values().map(|(_, outline)| match outline {
            Outline::Polygon(points) if !points.is_empty() => {
                let steps =
                    points.windows(2).flat_map(|pair| [pair[1][0] - pair[0][0], pair[1][1] - pair[0][1]]);
                [operation(points[0], 21), operation(steps, 5), vec![14]].concat()
            }
            &Outline::Round(side) => {
                let (half, arm) = (side / 2, side / 4);
                let quarters = [[0, arm, arm, arm, arm, 0], [arm, 0, arm, -arm, 0, -arm]];
                let steps = [1, -1]
                    .into_iter()
                    .flat_map(|sign| quarters.concat().into_iter().map(move |step| step * sign));
                [operation([0, half], 21), operation(steps, 8), vec![14]].concat()
            }
            _ => vec![14],
        });
        let start = |programs_at: i16| {
            [vec![1, 0, 4, 2], index([b"T".to_vec()]), index([operation([programs_at], 17)]), vec![0; 4]]
                .concat()
        };
        let table = [start(start(0).len() as i16), index([vec![14]].into_iter().chain(programs))].concat();
        self.file(b"OTTO", [("CFF ", table)])
    }

    fn id(&self, code: char) -> i16 {
        self.glyphs.keys().position(|&other| other == code).unwrap() as i16 + 1
    }

    fn file(&self, magic: &[u8; 4], outlines: impl IntoIterator<Item = (&'static str, Vec<u8>)>) -> Vec<u8> {
        let count = self.glyphs.len() as i16 + 1;
        let groups = self.glyphs.keys().flat_map(|&code| [code as u32, code as u32, self.id(code) as u32]);
        let map = [12 << 16, 4 + 12 * count as u32, 0, count as u32 - 1].into_iter().chain(groups);
        let mut tables = self.tables.clone();
        tables.extend(outlines);
        tables.extend([
            ("cmap", [words([0, 1, 3, 10, 0, 12]), map.flat_map(u32::to_be_bytes).collect()].concat()),
            (
                "head",
                words(
                    [
                        &[1, 0, 0, 0, 0, 0, 0x5f0f, 0x3cf5, 0, 16][..],
                        &[0; 8],
                        &[-2, -2, 16, 16, 0, 8, 2, 0, 0],
                    ]
                    .concat(),
                ),
            ),
            ("hhea", words([&[1, 0, self.ascent, -1][..], &[0; 13], &[count]].concat())),
            ("hmtx", words([0, 0].into_iter().chain(self.glyphs.values().flat_map(|glyph| [glyph.0, 0])))),
            ("maxp", words([0, 0x5000, count])),
        ]);
        let (mut directory, mut body) =
            ([magic.to_vec(), words([tables.len() as i16, 0, 0, 0])].concat(), Vec::new());
        for (tag, table) in &tables {
            directory.extend(tag.as_bytes());
            directory.extend(
                [0, 12 + 16 * tables.len() + body.len(), table.len()]
                    .iter()
                    .flat_map(|&n| (n as u32).to_be_bytes()),
            );
            body.extend(table);
        }
        [directory, body].concat()
    }
}

fn words(words: impl IntoIterator<Item = i16>) -> Vec<u8> {
    words.into_iter().flat_map(i16::to_be_bytes).collect()
}

/// Stands for the offset of the next child in [`linked`].
const LINK: i16 = i16::MIN;

fn linked(header: &[i16], children: impl IntoIterator<Item = Vec<u8>>) -> Vec<u8> {
    let (mut header, mut body) = (header.to_vec(), Vec::new());
    for child in children {
        let offset = (2 * header.len() + body.len()) as i16;
        *header.iter_mut().find(|word| **word == LINK).unwrap() = offset;
        body.extend(child);
    }
    [words(header), body].concat()
}

fn simple_glyph(points: &[[i16; 2]], on_curve: bool) -> Vec<u8> {
    if points.is_empty() {
        return Vec::new();
    }
    let steps = |axis: usize| {
        words(points.iter().scan(0, |last, point| Some(point[axis] - std::mem::replace(last, point[axis]))))
    };
    [
        words([1, 0, 0, 0, 0, points.len() as i16 - 1, 0]),
        vec![on_curve.into(); points.len()],
        steps(0),
        steps(1),
    ]
    .concat()
}

/// CFF numbers, and the operator that takes them.
fn operation(numbers: impl IntoIterator<Item = i16>, operator: u8) -> Vec<u8> {
    numbers.into_iter().flat_map(|number| [28, (number >> 8) as u8, number as u8]).chain([operator]).collect()
}

/// A CFF list.
fn index(items: impl IntoIterator<Item = Vec<u8>>) -> Vec<u8> {
    let items: Vec<_> = items.into_iter().collect();
    let offsets = (0..=items.len()).map(|count| 1 + items[..count].concat().len() as i16);
    [words([items.len() as i16]), vec![2], words(offsets), items.concat()].concat()
}
