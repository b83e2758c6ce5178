//! What egui asks of the desktop: the clipboard, the pointer's shape, and text input while a field has the focus.

use egui::{CursorIcon, OutputCommand, PlatformOutput};
use sdl2::VideoSubsystem;
use sdl2::mouse::{Cursor, SystemCursor};
use sdl2::rect::Rect;

pub(super) struct Output {
    video: VideoSubsystem,
    shape: SystemCursor,
    /// SDL shows a cursor only for as long as it is kept.
    cursor: Option<Cursor>,
}

impl Output {
    pub fn new(video: VideoSubsystem) -> Self {
        Self { video, shape: SystemCursor::Arrow, cursor: None }
    }

    /// `zoom` is how many of the window's points make one of egui's.
    pub fn carry_out(&mut self, output: PlatformOutput, zoom: f32) {
        for command in output.commands {
            if let OutputCommand::CopyText(text) = command
                && let Err(error) = self.video.clipboard().set_clipboard_text(&text.replace('\0', ""))
            {
                log::warn!("cannot copy: {error}");
            }
        }

        let shape = shape_of(output.cursor_icon);
        if std::mem::replace(&mut self.shape, shape) != shape {
            self.cursor = Cursor::from_system(shape).inspect(Cursor::set).ok();
        }

        // Text input can bring up an input method, and takes keys that a game wants.
        let text_input = self.video.text_input();
        match output.ime.map(|ime| ime.rect * zoom) {
            Some(field) if !text_input.is_active() => {
                let (corner, size) = (field.min, field.size());
                text_input.set_rect(Rect::new(
                    corner.x as i32,
                    corner.y as i32,
                    size.x as u32,
                    size.y as u32,
                ));
                text_input.start();
            }
            None if text_input.is_active() => text_input.stop(),
            _ => {}
        }
    }
}

fn shape_of(icon: CursorIcon) -> SystemCursor {
    use CursorIcon::*;
    match icon {
        Text | VerticalText => SystemCursor::IBeam,
        PointingHand | Grab => SystemCursor::Hand,
        Move | Grabbing | AllScroll => SystemCursor::SizeAll,
        Crosshair | Cell | Copy => SystemCursor::Crosshair,
        NoDrop | NotAllowed => SystemCursor::No,
        Wait | Progress => SystemCursor::Wait,
        ResizeHorizontal | ResizeColumn | ResizeEast | ResizeWest => SystemCursor::SizeWE,
        ResizeVertical | ResizeRow | ResizeNorth | ResizeSouth => SystemCursor::SizeNS,
        ResizeNwSe | ResizeNorthWest | ResizeSouthEast => SystemCursor::SizeNWSE,
        ResizeNeSw | ResizeNorthEast | ResizeSouthWest => SystemCursor::SizeNESW,
        _ => SystemCursor::Arrow,
    }
}
