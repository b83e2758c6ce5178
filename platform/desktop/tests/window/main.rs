//! Tests that open a window, one after another on the main thread as SDL requires. They need a display, and
//! fail without one: `xvfb-run -a cargo test -p brimful-desktop`.

mod conformance;
mod drawing;
mod input;
mod lists;
mod opening;
mod pads;
mod rule;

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
    if std::env::var_os(opening::PROBE).is_some() {
        opening::probe();
        return ExitCode::SUCCESS;
    }
    let all = [OpenGl, OpenGlEs, Software];
    let trials = trials![
        conformance::the_window_passes_the_porters_suite: all,
        drawing::frames_with_nothing_translucent_are_exact: all,
        drawing::frames_of_every_style_keep_parity: all,
        drawing::a_planted_pixel_breaks_parity: all,
        drawing::the_picture_is_black_and_then_the_background: all,
        drawing::only_changed_texels_are_uploaded: [OpenGl, OpenGlEs],
        drawing::a_paced_window_waits_even_with_no_vsync: [OpenGl, Software],
        input::keys_come_by_place_without_repeats_or_text,
        input::fullscreen_keys_do_not_reach_the_game,
        input::buttons_focus_and_quit_come_in_order,
        input::the_pointer_comes_once_for_each_game_pixel: all,
        opening::without_opengl_the_software_picture_is_shown_and_logged_once,
        opening::no_display_is_told_apart,
        opening::a_stack_too_large_for_the_gpu_needs_the_software_renderer,
        opening::impossible_screens_are_refused,
        opening::a_second_window_is_refused_and_leaves_the_first_working,
        pads::every_button_and_axis_arrives,
        pads::pads_keep_their_numbers_as_others_come_and_go,
        pads::rumble_reaches_one_pad_and_ends,
        pads::a_lone_players_rumble_goes_to_the_pad_in_hand,
        rule::the_allowance_grows_with_the_layers_above_the_last_opaque_one,
        rule::counting_layers_in_pieces_agrees_with_counting_the_whole_frame,
        rule::a_mismatch_names_the_first_pixel_and_counts_all,
    ];
    let arguments = Arguments { test_threads: Some(1), ..Arguments::from_args() };
    libtest_mimic::run(&arguments, trials).exit_code()
}
