//! An X server for one test alone, so that its keys reach no other window and its screen shows no other.

use brimful_engine::Color;
use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;
use std::process::{Child, Command, Stdio};
use tempfile::TempDir;

/// Xvfb, for as long as this lasts.
pub struct Display {
    server: Child,
    name: String,
    size: [usize; 2],
    /// Holds the screen's file, and whatever a program keeps for its user.
    home: TempDir,
}

impl Display {
    /// Starts a server with a screen of this size.
    pub fn start(width: u16, height: u16) -> Self {
        let (home, mut command) = (TempDir::new().unwrap(), Command::new("Xvfb"));
        command.args(["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0"]);
        command.arg(format!("{width}x{height}x24")).arg("-fbdir").arg(home.path());
        let mut server = command.stdout(Stdio::piped()).spawn().expect("Xvfb should be installed");
        let number = BufReader::new(server.stdout.take().unwrap()).lines().next();
        Self {
            server,
            name: format!(":{}", number.expect("Xvfb should start").unwrap()),
            size: [width, height].map(usize::from),
            home,
        }
    }

    /// A command that opens its window here, makes no sound, and keeps nothing in the user's own folders.
    pub fn command(&self, program: &str) -> Command {
        let (mut command, home) = (Command::new(program), self.home.path());
        command.envs([("DISPLAY", &*self.name), ("SDL_VIDEODRIVER", "x11"), ("SDL_AUDIODRIVER", "dummy")]);
        command.envs([("XDG_DATA_HOME", home), ("XDG_CACHE_HOME", home)]).current_dir(home);
        command
    }

    /// Runs xdotool with these words, and says whether it did all that they ask.
    pub fn xdotool(&self, words: &str) -> bool {
        let output = self.command("xdotool").args(words.split(' ')).output();
        output.expect("xdotool should be installed").status.success()
    }

    /// The screen as it is now, in rows from the top.
    pub fn pixels(&self) -> Vec<Color> {
        self.read(0..self.size[0] * self.size[1])
    }

    /// One pixel of it.
    pub fn pixel(&self, x: usize, y: usize) -> Color {
        let place = y * self.size[0] + x;
        self.read(place..place + 1)[0]
    }

    /// An XWD file ends with its pixels.
    fn read(&self, places: Range<usize>) -> Vec<Color> {
        let mut file = File::open(self.home.path().join("Xvfb_screen0")).unwrap();
        let (from_end, mut pixels) = (self.size[0] * self.size[1] - places.start, vec![[0; 4]; places.len()]);
        file.seek(SeekFrom::End(-4 * from_end as i64))
            .and_then(|_| file.read_exact(pixels.as_flattened_mut()))
            .unwrap();
        pixels.into_iter().map(|[b, g, r, _]| Color::rgba(r, g, b, 255)).collect()
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}
