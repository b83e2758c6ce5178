//! Ports that each make one likely mistake, which the suite must find and name.

use brimful_conformance::{CARTRIDGE, Outcome, Precision, Rig, SCREEN};
use brimful_engine::platform::*;
use brimful_host::{GameFiles, Headless};
use std::fmt;
use std::time::Duration;

/// Each mistake, and the only check that it may fail.
const MISTAKES: [(&str, &str); 20] = [
    ("ignores the offset", "files: any part can be read"),
    ("ignores letter case", "files: a path must match exactly"),
    ("lists no subfolder", "files: a listing is whole and sorted"),
    ("premultiplies pictures", "files: pictures keep every pixel"),
    ("streams from the start", "files: a sound streams as it was lent"),
    ("removes what is not there", "storage: a file reads back"),
    ("erases before it writes", "storage: a failed write keeps the old file"),
    ("lists saves backwards", "storage: a listing is whole and sorted"),
    ("draws front to back", "drawing: the background and boxes"),
    ("mirrors nothing", "drawing: flips, scales and turns"),
    ("adds in place of multiplying", "drawing: blends and tints"),
    ("has no filter", "drawing: the bilinear filter"),
    ("has no swaps", "drawing: matrices and swaps"),
    ("has no grade", "drawing: the grade"),
    ("uploads texels once", "drawing: changed texels"),
    ("has a clock that wraps", "clock: it moves, and only forwards"),
    ("repeats an event", "input: the queue empties"),
    ("counts samples as frames", "sound: it asks at the rate of play"),
    ("swaps left and right", "sound: it plays all that it is given"),
    ("makes no mistake", ""),
];

#[test]
fn each_mistake_fails_its_own_check() {
    for (mistake, check) in MISTAKES {
        let inner = Headless::new(GameFiles::cartridge(CARTRIDGE).unwrap(), SCREEN);
        let mut rig = Rig {
            target: &mut Port { inner, mistake, sprites: Vec::new() },
            read_pixels: |port, pixels| pixels.copy_from_slice(port.inner.pixels()),
            precision: Precision::Exact,
            read_sound: Some(|port| port.inner.sound()),
        };
        let mut failed = String::new();
        let passed =
            rig.run(|verdict| failed.extend((verdict.outcome != Outcome::Passed).then_some(verdict.check)));
        assert_eq!((failed.as_str(), passed), (check, check.is_empty()), "a port that {mistake}");
    }
}

struct Port {
    inner: Headless,
    mistake: &'static str,
    sprites: Vec<u8>,
}

impl Port {
    /// `wrong` if this is its mistake.
    fn if_it<T>(&self, mistake: &str, wrong: T, right: T) -> T {
        if self.mistake == mistake { wrong } else { right }
    }
}

impl Platform for Port {
    fn files(&mut self) -> &mut dyn Files {
        self
    }

    fn storage(&mut self) -> &mut dyn Storage {
        self
    }

    fn poll_event(&mut self) -> Option<Event> {
        self.if_it("repeats an event", Some(Event::FocusLost), None)
    }

    fn now(&mut self) -> Duration {
        let now = self.inner.now();
        self.if_it("has a clock that wraps", Duration::new(0, now.subsec_nanos()), now)
    }

    fn present(&mut self, list: &DrawList<'_>) {
        if self.sprites.is_empty() || self.mistake != "uploads texels once" {
            self.sprites = list.sprites.bytes.into();
        }
        let mut quads = list.quads.to_vec();
        if self.mistake == "draws front to back" {
            quads.reverse();
        }
        for Quad { style, step_x, .. } in &mut quads {
            match self.mistake {
                "mirrors nothing" => step_x[0] = step_x[0].abs(),
                "adds in place of multiplying" if style.blend() == Blend::Multiply => {
                    *style = style.with_blend(Blend::Add);
                }
                "has no filter" => *style = style.with_filter(Filter::Nearest),
                "has no swaps" => *style = style.with_swap(0, Coverage::Opaque),
                _ => {}
            }
        }
        let sprites = Texels { bytes: &self.sprites, changed: 0..0 };
        let grade = self.if_it("has no grade", None, list.grade);
        self.inner.present(&DrawList { quads: &quads, sprites, grade, ..list.clone() });
    }

    fn sound_wanted(&mut self, load_follows: bool) -> usize {
        self.inner.sound_wanted(load_follows) * self.if_it("counts samples as frames", 2, 1)
    }

    fn play(&mut self, feedback: Feedback<'_>) {
        let swapped = Vec::from_iter(feedback.sound.iter().map(|&[left, right]| [right, left]));
        let sound = self.if_it("swaps left and right", &swapped[..], feedback.sound);
        self.inner.play(Feedback { sound, ..feedback });
    }
}

impl Files for Port {
    fn size(&mut self, path: &str) -> Result<u64, FileError> {
        let path = self.if_it("ignores letter case", path.to_lowercase(), path.into());
        self.inner.files().size(&path)
    }

    fn read(&mut self, path: &str, offset: u64, buffer: &mut [u8]) -> Result<(), FileError> {
        let offset = self.if_it("ignores the offset", 0, offset);
        self.inner.files().read(path, offset, buffer)
    }

    fn read_picture(&mut self, path: &str, take: &mut dyn FnMut(Picture<'_>)) -> Result<(), FileError> {
        let convert: fn(Color) -> Color =
            self.if_it("premultiplies pictures", Color::premultiplied, |color| color);
        self.inner.files().read_picture(path, &mut |picture| {
            take(Picture { pixels: Pixels::Rgba(&Vec::from_iter(picture.colors().map(convert))), ..picture });
        })
    }

    fn open_sound(
        &mut self,
        path: &str,
        take: &mut dyn FnMut(&[u8]) -> AfterOpening,
    ) -> Result<SoundFile, FileError> {
        self.inner.files().open_sound(path, take)
    }

    fn read_sound(&mut self, sound: SoundFile, offset: u64, buffer: &mut [u8]) -> Result<(), FileError> {
        let offset = self.if_it("streams from the start", 0, offset);
        self.inner.files().read_sound(sound, offset, buffer)
    }

    fn list(&mut self, folder: &str, each: &mut dyn FnMut(&str)) {
        let deepest = self.if_it("lists no subfolder", 1, usize::MAX);
        self.inner.files().list(folder, &mut |path| {
            if path[folder.len()..].matches('/').count() <= deepest {
                each(path);
            }
        });
    }
}

impl Storage for Port {
    fn list(&mut self, each: &mut dyn FnMut(&str)) {
        let mut names = Vec::new();
        self.inner.storage().list(&mut |name| names.push(name.to_owned()));
        if self.mistake == "lists saves backwards" {
            names.reverse();
        }
        names.iter().for_each(|name| each(name));
    }

    fn size(&mut self, name: &str) -> Result<u64, FileError> {
        self.inner.storage().size(name)
    }

    fn read(&mut self, name: &str, offset: u64, buffer: &mut [u8]) -> Result<(), FileError> {
        self.inner.storage().read(name, offset, buffer)
    }

    fn write(
        &mut self,
        name: &str,
        contents: &mut dyn FnMut(&mut dyn fmt::Write) -> fmt::Result,
    ) -> Result<(), FileError> {
        if self.mistake == "erases before it writes" {
            let _ = self.remove(name);
        }
        self.inner.storage().write(name, contents)
    }

    fn remove(&mut self, name: &str) -> Result<(), FileError> {
        let removed = self.inner.storage().remove(name);
        self.if_it("removes what is not there", Ok(()), removed)
    }
}
