use crate::showcase;
use brimful_testkit::{brimful, read_png};

#[test]
fn every_drawing_feature_keeps_parity() {
    for scene in ["main", "graded"] {
        let ran = brimful!(showcase().folder(), "parity", ".", "--scene", scene, "--ticks", "2").exits(0);
        assert!(
            ran.stdout.starts_with("3 frames match between the software rasteriser and OpenGL"),
            "{}",
            ran.stdout
        );
    }
}

#[test]
fn every_nth_frame_takes_in_the_first_and_the_last() {
    let folder = showcase().folder();
    let ran = brimful!(folder, "parity", ".", "--ticks", "25", "--every", "10").exits(0);
    assert!(ran.stdout.starts_with("4 frames match"), "{}", ran.stdout);
    brimful!(folder, "parity", ".", "--every", "0").exits(2);
}

#[test]
fn the_window_gives_the_picture_of_the_framebuffer() {
    let folder = showcase().folder();
    let [desktop, framebuffer] = ["desktop", "framebuffer"].map(|target| {
        brimful!(folder, "play", ".", "--target", target, "--ticks", "2", "--screenshot", "shot.png")
            .exits(0);
        read_png(&folder.path().join("shot.png")).1
    });
    let worst = desktop
        .iter()
        .zip(&framebuffer)
        .map(|(a, b)| a.r.abs_diff(b.r).max(a.g.abs_diff(b.g)).max(a.b.abs_diff(b.b)))
        .max();
    assert!(desktop.len() == framebuffer.len() && worst <= Some(8), "off by {worst:?}");
}

#[test]
fn the_software_window_gives_exactly_the_picture_of_the_framebuffer() {
    let folder = showcase().folder();
    for scene in ["main", "graded"] {
        let [window, framebuffer] =
            [["--renderer", "software"], ["--target", "framebuffer"]].map(|[key, value]| {
                brimful!(
                    folder,
                    "play",
                    ".",
                    key,
                    value,
                    "--scene",
                    scene,
                    "--ticks",
                    "2",
                    "--screenshot",
                    "shot.png"
                )
                .exits(0);
                read_png(&folder.path().join("shot.png")).1
            });
        assert!(window == framebuffer, "{scene} differs");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_display_the_error_says_so() {
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_brimful"));
    let folder = showcase().folder();
    let ran = brimful_testkit::Ran::from(
        command
            .arg("play")
            .arg(folder.path())
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY")
            .env_remove("XDG_RUNTIME_DIR"),
    )
    .exits(1);
    assert!(ran.stderr.contains("no display"), "{}", ran.stderr);
}
