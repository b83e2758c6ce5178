//! Packs the game's files into the cartridge that `src/main.rs` builds in.

use std::path::PathBuf;

fn main() -> std::io::Result<()> {
    for entry in std::fs::read_dir(".")? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        if !(name.starts_with('.') || ["src", "target", "tests"].contains(&name.as_str())) {
            println!("cargo::rerun-if-changed={name}");
        }
    }
    let out = PathBuf::from(std::env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    if let Err(faults) = brimful_host::pack_folder(".", out.join("game.cart")) {
        faults.0.iter().for_each(|fault| println!("cargo::error={fault}"));
    }
    Ok(())
}
