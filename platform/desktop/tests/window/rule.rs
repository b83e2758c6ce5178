//! The parity rule itself, on pictures with planted differences.

use crate::lists::{AREA, Frame, SCREEN, solid};
use brimful_desktop::parity::compare_pixels;
use brimful_engine::platform::Color;
use brimful_framebuffer::reference;

pub fn the_allowance_grows_with_the_layers_above_the_last_opaque_one() {
    let faint = |left| solid([left, 0, 40, 1], Color::WHITE.with_alpha(9).premultiplied());
    let mut quads = vec![faint(10), faint(20), faint(20), faint(20), faint(20)];
    quads.push(solid([30, 0, 40, 1], Color::BLACK));
    let frame = Frame::new(quads);
    let expected = frame.reference();
    for (x, allowed) in [(9, 0), (10, 2), (20, 5), (30, 0)] {
        let mut found = expected.clone();
        found[x].b += allowed;
        assert_eq!(compare_pixels(&frame.list(), &expected, &found), None);
        found[x].b += 1;
        let mismatch = compare_pixels(&frame.list(), &expected, &found).expect("a mismatch");
        assert_eq!((usize::from(mismatch.x), mismatch.y, mismatch.allowed), (x, 0, allowed));
        assert_eq!((mismatch.expected, mismatch.found, mismatch.bad_pixels), (expected[x], found[x], 1));
    }
}

pub fn counting_layers_in_pieces_agrees_with_counting_the_whole_frame() {
    for seed in 0..20 {
        let frame = Frame::random(seed, true);
        let mut layers = vec![0; AREA];
        reference::count_translucent_layers(&frame.list(), &mut layers);
        let allowances = layers.iter().map(|&layers| if layers == 0 { 0 } else { layers.max(2) });
        let off_by = |extra| Vec::from_iter(allowances.clone().map(|it| Color::rgba(it + extra, 0, 0, 255)));
        let bad = |found: Vec<Color>| {
            compare_pixels(&frame.list(), &[Color::BLACK; AREA], &found).map(|it| it.bad_pixels)
        };
        assert_eq!([bad(off_by(0)), bad(off_by(1))], [None, Some(AREA)], "seed {seed}");
    }
}

pub fn a_mismatch_names_the_first_pixel_and_counts_all() {
    let frame = Frame::new(Vec::new());
    let mut found = frame.reference();
    found[2 * usize::from(SCREEN.width) + 3].r = 0x21;
    found[AREA - 1].a = 254;
    assert_eq!(
        compare_pixels(&frame.list(), &frame.reference(), &found).expect("a mismatch").to_string(),
        "pixel (3, 2) is #213040ff on the desktop but #203040ff in the framebuffer, \
         where a channel may differ by 0; 2 pixels are out in all"
    );
}
