//! Plays the platformer's complete replay from the cartridge in flash, and prints its hashes and its costs.
//!
//! `platformer N` runs every tick, and draws after every Nth and the last.

#![no_std]
#![no_main]

extern crate alloc;

use alloc::boxed::Box;
use brimful_cortex_m::panels::{Bus565, FrameHash, Panel};
use brimful_cortex_m::{Board, chip, fail, heap};
use brimful_engine::Game;
use brimful_engine::app::{Config, Engine, Status};
use brimful_engine::input::Replay;
use brimful_engine::json::{Failed, Fault, Faults};
use brimful_engine::memory::{Limit, Region};
use brimful_engine::platform::cartridge::Cartridge;
use brimful_engine::platform::{Files, Platform};
use core::num::NonZero;
use core::time::Duration;
use semihosting::experimental::env;
use semihosting::{print, println};
use xxhash_rust::xxh3::Xxh3Default;

const REPLAY: &str = "replays/complete.replay";

/// `game.json` has room for the largest file, and a cartridge's are read in place. This is the peak that
/// `brimful budget` gives for the cartridge, with a margin.
const SCRATCH_BYTES: usize = 42 * 1024;

#[cortex_m_rt::entry]
fn main() -> ! {
    brimful_cortex_m::start();
    let log = |fault: Fault<'_>| log::error!("{fault}");
    let Ok((engine, board, mut replay)) = boot(&Faults::new(&log)) else { fail("the game did not boot") };
    heap::seal();
    if start(engine, board, &Faults::new(&log)).is_err() {
        fail("the first scene did not load");
    }
    println!("time boot {}", board.now().as_nanos());
    play(engine, board, &mut replay, draw_every());
    if engine.failed_loads() > 0 || engine.ledger().any(|usage| usage.shortfall().is_some()) {
        fail("the game fell short of memory");
    }
    report_memory(engine, board.cartridge);
    semihosting::process::exit(0)
}

type Target = Board<Panel<Bus565>>;

/// Everything that is reserved, which is never given back. This and the other steps are not inlined, so that their
/// frames take turns on the stack.
#[inline(never)]
fn boot(faults: &Faults<'_>) -> Result<(&'static mut Engine, &'static mut Target, Replay<'static>), Failed> {
    let mut cartridge = Cartridge::open(chip::cartridge_flash()).unwrap_or_else(|error| fail(error));
    let mut config = Config::read(&mut cartridge, faults)?;
    config.budget.set(Limit::Region(Region::Scratch), SCRATCH_BYTES);
    let text = cartridge.in_place(REPLAY).unwrap_or_else(|| fail(format_args!("there is no {REPLAY}")));
    let replay = Replay::read(REPLAY, text, &config.bindings, faults)?;
    config.seed = replay.seed.unwrap_or(config.seed);
    config.start = replay.scene.unwrap_or(&config.start).into();
    let board = Box::new(Board::new(cartridge, config.screen, Panel::new(config.screen)));
    let mut game = Game::new();
    brimful_platformer::register(&mut game);
    Ok((Box::leak(Box::new(Engine::new(config, game, faults)?)), Box::leak(board), replay))
}

#[inline(never)]
fn start(engine: &mut Engine, board: &mut Target, faults: &Faults<'_>) -> Result<(), Failed> {
    engine.start(board.files(), faults)
}

#[inline(never)]
fn draw_every() -> NonZero<u64> {
    let Ok(arguments) = &env::args::<128>() else { fail("the command line is too long") };
    let every =
        arguments.into_iter().nth(1).map_or(Some(NonZero::<u64>::MIN), |word| word.ok()?.parse().ok());
    every.unwrap_or_else(|| fail("the argument is how many ticks there are to a frame"))
}

/// A device would take its input from `Controls` and its pace from `Pacer`.
#[inline(never)]
fn play(engine: &mut Engine, board: &mut Target, replay: &mut Replay<'_>, every: NonZero<u64>) {
    let [mut ticks, mut loads, mut lists, mut frames] = [Cost::default(); 4];
    let (mut sound, screen) = (Xxh3Default::new(), engine.config().screen);
    for tick in 1..=replay.ticks {
        let input = replay.next_frame(&engine.config().bindings);
        let (before, start) = (engine.scene_changes() + engine.storage_uses(), board.now());
        let is_last = engine.tick(input, board) == Status::Ended || tick == replay.ticks;
        let is_plain = engine.scene_changes() + engine.storage_uses() == before;
        if is_plain { &mut ticks } else { &mut loads }.add(board.now() - start);
        sound.update(bytemuck::cast_slice(&board.sound));

        // Every list is built, so that `frame` and `text` have to hold them all.
        let (is_drawn, start) = (is_last || tick % every == 0, board.now());
        engine.draw(1.0, |list| {
            let built = board.now();
            lists.add(built - start);
            if is_drawn {
                board.present(list);
                frames.add(board.now() - built);
                let mut hashed = Panel::<FrameHash>::new(screen);
                let Ok(()) = board.bands.draw(list, &mut hashed);
                print!(
                    "tick {tick} frame {:016x} rgb565 {:08x}",
                    hashed.sink.finish(),
                    board.display.sink.take()
                );
            }
        });
        if is_drawn {
            println!(" state {:016x} sound {:016x}", engine.state_hash(), sound.digest());
        }
        if is_last {
            break;
        }
    }
    for (name, cost) in [("tick", ticks), ("load-or-save", loads), ("list", lists), ("draw", frames)] {
        println!(
            "time {name} mean {} most {}",
            (cost.total / cost.count.max(1)).as_nanos(),
            cost.most.as_nanos()
        );
    }
}

/// The time that one part of a frame takes.
#[derive(Clone, Copy, Default)]
struct Cost {
    total: Duration,
    most: Duration,
    count: u32,
}

impl Cost {
    fn add(&mut self, time: Duration) {
        *self = Self { total: self.total + time, most: self.most.max(time), count: self.count + 1 };
    }
}

fn report_memory(engine: &Engine, cartridge: Cartridge) {
    let [stack, statics, heap] = chip::ram().map(|part| part.len());
    println!("flash program {} cartridge {}", chip::program_bytes(), cartridge.bytes().len());
    println!("ram all {} statics {statics}", stack + statics + heap);
    println!("ram stack {stack} peak {}", chip::stack_peak_bytes());
    println!("ram heap {heap} peak {}", heap::peak_bytes());
    for (region, usage) in Region::ALL.iter().zip(engine.regions()) {
        println!("region {} {} peak {}", region.name(), usage.capacity, usage.peak);
    }
}
