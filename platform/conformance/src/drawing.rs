//! Compares what a target shows with the reference rasteriser's picture.

use crate::frames::{self, Frame};
use crate::{Checked, PIXELS, Precision, Rig, SCREEN};
use brimful_engine::platform::{Color, Platform};
use brimful_framebuffer::reference;

pub fn matches<P: Platform>(rig: &mut Rig<'_, P>, fill: fn(&mut Frame)) -> Checked {
    let mut frame = Frame::new();
    fill(&mut frame);
    compare(rig, &frame)
}

/// A target with its own copy of the stacks must take what has changed, and keep the rest.
pub fn follows_changes<P: Platform>(rig: &mut Rig<'_, P>) -> Checked {
    let mut frame = Frame::new();
    frames::formats(&mut frame);
    rig.target.present(&frame.list());
    frame.change_texels();
    compare(rig, &frame)
}

fn compare<P: Platform>(rig: &mut Rig<'_, P>, frame: &Frame) -> Checked {
    let (list, mut layers) = (frame.list(), [0; PIXELS]);
    let [mut expected, mut found] = [[Color::CLEAR; PIXELS]; 2];
    reference::draw(&list, &mut expected);
    reference::count_translucent_layers(&list, &mut layers);
    rig.target.present(&list);
    (rig.read_pixels)(rig.target, &mut found);
    for (place, ((expected, found), layers)) in expected.into_iter().zip(found).zip(layers).enumerate() {
        let allowed = match rig.precision {
            Precision::Gpu if layers > 0 => [layers.max(2); 3],
            Precision::Exact | Precision::Gpu => [0; 3],
            Precision::Rgb565 => [7, 3, 7],
        };
        let [expected, found] = [expected, found].map(|Color { r, g, b, .. }| [r, g, b]);
        let (x, y) = (place % usize::from(SCREEN.width), place / usize::from(SCREEN.width));
        ensure!(
            (0..3).all(|channel| expected[channel].abs_diff(found[channel]) <= allowed[channel]),
            "pixel ({x}, {y}) is {found:?} in place of {expected:?}"
        );
    }
    Ok(())
}
