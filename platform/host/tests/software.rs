//! A frame that is shared between threads has the reference's pixels, and costs no heap call on any of them.

use brimful_engine::platform::{
    Color, Coverage, DrawList, Format, Quad, Scaling, Screen, ScreenBox, Source, Style, Texels,
};
use brimful_host::{HeapGuard, SoftwareRenderer, heap_calls};

#[global_allocator]
static HEAP: HeapGuard = HeapGuard;

const SCREEN: Screen = Screen { width: 1021, height: 767, scale: Scaling::Fit };

/// Enough translucent boxes, all over the screen, that the frame is worth sharing.
fn boxes() -> Vec<Quad> {
    let quad = |number: u32| {
        let (left, top) = ((number * 7919 % 1010) as u16, (number * 104_729 % 756) as u16);
        Quad {
            bounds: ScreenBox { left, top, right: left + 12, bottom: top + 12 },
            origin: [0; 2],
            step_x: [0; 2],
            step_y: [0; 2],
            offset: 0,
            size: [1; 2],
            tint: Color::hex(number * 4099).with_alpha(150).premultiplied(),
            style: Style::new(Source::Solid, Format::Rgba, Coverage::Opaque),
            matrix: 0,
        }
    };
    (0..4000).map(quad).collect()
}

fn list(quads: &[Quad]) -> DrawList<'_> {
    let stack = Texels { bytes: &[0; Texels::SLACK_BYTES], changed: 0..0 };
    let Screen { width, height, .. } = SCREEN;
    let background = Color::hex(0x102030);
    DrawList {
        width,
        height,
        background,
        quads,
        matrices: &[],
        swaps: &[],
        grade: None,
        sprites: stack.clone(),
        text: stack,
    }
}

#[test]
fn shared_frames_match_the_reference_wherever_they_are_drawn_from() {
    let quads = boxes();
    let mut expected = vec![Color::CLEAR; usize::from(SCREEN.width) * usize::from(SCREEN.height)];
    brimful_framebuffer::reference::draw(&list(&quads), &mut expected);
    let check = |mut renderer: SoftwareRenderer| {
        renderer.draw(&list(&quads));
        assert!(renderer.pixels() == expected);
    };
    check(SoftwareRenderer::new(SCREEN));
    check(SoftwareRenderer::new(SCREEN));
    let moved = SoftwareRenderer::new(SCREEN);
    std::thread::scope(|scope| scope.spawn(|| check(moved)).join()).unwrap();
}

#[test]
fn no_thread_calls_the_heap_to_draw() {
    let quads = boxes();
    let mut renderer = SoftwareRenderer::new(SCREEN);
    // Asking the other threads takes the heap on this one, so this one is counted apart.
    let by_others = || rayon_core::broadcast(|_| heap_calls()).split_off(1);
    let others_before = by_others();
    let before = heap_calls();
    for _ in 0..200 {
        renderer.draw(&list(&quads));
    }
    assert_eq!(heap_calls(), before);
    assert_eq!(by_others(), others_before);
}
