//! The Cortex-M firmware under QEMU, against the host. `make firmware-test` builds it and runs these.

use brimful_host::{GameFiles, hash_pixels};
use brimful_testkit::Ran;
use brimful_testkit::samples::Sample;
use embedded_graphics_core::pixelcolor::{IntoStorage, Rgb565, Rgb888};
use std::path::Path;
use std::process::Command;
use xxhash_rust::xxh3::Xxh3;

const PLATFORMER: Sample = Sample { name: "platformer", register: brimful_platformer::register };

fn setting(name: &str) -> String {
    std::env::var(name).unwrap_or_else(|_| panic!("`make firmware-test` sets {name}"))
}

/// With `-icount shift=0` the board's clock moves a nanosecond for each instruction.
fn emulate(program: &str, argument: &str, cartridge: &[u8]) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("game.cart"), cartridge).unwrap();
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut qemu = Command::new(root.join("scripts/qemu-system-arm"));
    qemu.current_dir(&folder)
        .args(["-M", "mps2-an386", "-nodefaults", "-display", "none", "-icount", "shift=0,sleep=off"])
        .args(["-semihosting-config", &format!("enable=on,target=native,arg={program},arg={argument}")])
        .args(["-device", "loader,file=game.cart,addr=0x21000000,force-raw=on", "-kernel"]);
    Ran::from(qemu.arg(root.join(setting("FIRMWARE")).join(program)))
}

/// The lines that the firmware must print.
fn on_host(files: GameFiles, every: u64) -> Vec<String> {
    let (mut lines, mut sound) = (Vec::new(), Xxh3::new());
    let line = |console: &mut brimful_host::Console, tick, sound: &Xxh3| {
        let (state, sound, pixels) = (console.engine.state_hash(), sound.digest(), console.draw());
        let words =
            pixels.iter().map(|color| Rgb565::from(Rgb888::new(color.r, color.g, color.b)).into_storage());
        let sum = words.fold(0u32, |sum, word| sum.wrapping_mul(65_599).wrapping_add(word.into()));
        let frame = hash_pixels(pixels);
        format!("tick {tick} frame {frame:016x} rgb565 {sum:08x} state {state:016x} sound {sound:016x}")
    };
    let mut played = PLATFORMER.replay_from(files, "complete", |console, tick| {
        sound.update(bytemuck::cast_slice(console.target.sound()));
        lines.extend((tick % every == 0).then(|| line(console, tick, &sound)));
    });
    assert_eq!(played.console.engine.scene_id(), "ending");
    lines.extend(
        (!played.ticks.is_multiple_of(every)).then(|| line(&mut played.console, played.ticks, &sound)),
    );
    lines
}

#[test]
#[ignore = "it needs the firmware"]
fn the_folder_the_cartridge_and_the_cortex_m_play_the_same_game() {
    let (cartridge, every) = (PLATFORMER.cartridge(), setting("DRAW_EVERY"));
    let (ran, [folder, packed]) = std::thread::scope(|scope| {
        let firmware = scope.spawn(|| emulate("platformer", &every, cartridge));
        let sources = [PLATFORMER.files(), GameFiles::cartridge(cartridge).unwrap()];
        let hosts = sources.map(|files| on_host(files, every.parse().unwrap()));
        (firmware.join().unwrap().exits(0), hosts)
    });
    let logged = ran.stderr.lines().filter(|line| !line.starts_with("qemu"));
    assert_eq!(Vec::from_iter(logged), [""; 0]);
    let (firmware, figures): (Vec<_>, Vec<_>) =
        ran.stdout.lines().partition(|line| line.starts_with("tick "));
    for ((folder, packed), firmware) in folder.iter().zip(&packed).zip(&firmware) {
        assert_eq!(packed, folder, "the cartridge differs from the folder");
        assert_eq!(firmware, folder, "the firmware differs from the folder");
    }
    assert_eq!([packed.len(), firmware.len()], [folder.len(); 2]);
    println!("{} frames match, up to {}", folder.len(), folder[folder.len() - 1]);
    println!("Times are in instructions, and sizes in bytes:\n{}", figures.join("\n"));
}

#[test]
#[ignore = "it needs the firmware"]
fn the_board_conforms_and_its_allocator_is_sealed() {
    let ran = emulate("conformance", "-", b"-").exits(1);
    assert!(ran.stdout.ends_with("it conforms\n") && !ran.stdout.contains("skipped"), "{}", ran.stdout);
    assert!(ran.stderr.ends_with("error: a heap call after boot, for 4 bytes\n"), "{}", ran.stderr);
}

#[test]
#[ignore = "it needs the firmware"]
fn a_damaged_cartridge_in_flash_is_refused() {
    let half = &brimful_conformance::CARTRIDGE[..500];
    let said = emulate("platformer", "1", half).exits(1).stderr;
    assert!(said.contains("error: the cartridge is damaged"), "{said}");
}
