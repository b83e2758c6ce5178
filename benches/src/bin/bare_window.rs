//! The least that an SDL2 program can do to show frames with no GPU: one, and as many more as its argument says.

use std::error::Error;
use std::time::Duration;

fn main() -> Result<(), Box<dyn Error>> {
    let more_frames: u32 = std::env::args().nth(1).map_or(Ok(0), |count| count.parse())?;
    // SDL would otherwise load OpenGL to show the surface.
    sdl2::hint::set("SDL_FRAMEBUFFER_ACCELERATION", "0");
    let sdl = sdl2::init()?;
    let (window, events) = (sdl.video()?.window("SDL2", 1280, 720).build()?, sdl.event_pump()?);
    for frame in 0..=more_frames {
        std::thread::sleep(Duration::from_millis(if frame == 0 { 0 } else { 16 }));
        let mut surface = window.surface(&events)?;
        surface.fill_rect(None, sdl2::pixels::Color::BLUE)?;
        surface.update_window()?;
    }
    Ok(())
}
