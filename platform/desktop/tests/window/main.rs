//! Tests that open a window, one after another on the main thread as SDL requires. They need a display, and
//! fail without one: `xvfb-run -a cargo test -p brimful-desktop`.

mod drawing;
mod lists;

use brimful_desktop::RendererChoice::{OpenGl, OpenGlEs, Software};
use libtest_mimic::{Arguments, Trial};
use std::process::ExitCode;

/// A trial for each test, or for each test with each of the renderers after it.
macro_rules! trials {
    ($($test:path $(: $renderers:expr)?,)*) => {
        [$(trials!(@each $test $(, $renderers)?)),*].into_iter().flatten().collect()
    };
    (@each $test:path) => {
        vec![trial(stringify!($test).into(), $test)]
    };
    (@each $test:path, $renderers:expr) => {
        Vec::from($renderers.map(|it| trial(format!("{}::{it:?}", stringify!($test)), move || $test(it))))
    };
}

fn trial(name: String, test: impl FnOnce() + Send + 'static) -> Trial {
    Trial::test(name, || {
        test();
        Ok(())
    })
}

fn main() -> ExitCode {
    let all = [OpenGl, OpenGlEs, Software];
    let trials = trials![
        drawing::frames_with_nothing_translucent_are_exact: all,
        drawing::frames_of_every_style_keep_parity: all,
        drawing::a_planted_pixel_breaks_parity: all,
        drawing::the_picture_is_black_and_then_the_background: all,
        drawing::only_changed_texels_are_uploaded: [OpenGl, OpenGlEs],
    ];
    let arguments = Arguments { test_threads: Some(1), ..Arguments::from_args() };
    libtest_mimic::run(&arguments, trials).exit_code()
}
