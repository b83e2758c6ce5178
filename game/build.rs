//! Has cargo rebuild the command when a file of a built-in game changes.

fn main() {
    println!("cargo::rerun-if-changed=assets");
}
