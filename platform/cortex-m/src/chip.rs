//! What is particular to the hardware: the memory that `memory.x` lays out, the flash for saves, and a timer.

#![allow(unsafe_code)]

use core::ops::Range;
use core::time::Duration;
use cortex_m_rt::{ExceptionFrame, STACK_PAINT_VALUE, exception};

unsafe extern "C" {
    static _stack_end: u32;
    static _stack_start: u32;
    static _heap_end: u8;
    static _cartridge_start: u8;
    static _cartridge_end: u8;
    static mut _saves_start: u8;
    static _saves_end: u8;
    static __sidata: u8;
    static __sdata: u8;
    static __edata: u8;
}

/// The first of the board's timers: its control, its value, and what that restarts from.
const TIMER: *mut [u32; 3] = 0x4000_0000 as _;

/// The timer counts down at 25 MHz.
const NANOSECONDS_PER_COUNT: u64 = 40;

/// Starts the timer.
pub(crate) fn start() {
    const ENABLE: u32 = 1;
    for (register, value) in [(2, u32::MAX), (1, u32::MAX), (0, ENABLE)] {
        // SAFETY: one of the timer's registers.
        unsafe { (&raw mut (*TIMER)[register]).write_volatile(value) }
    }
}

/// The time since the start. It must be read at least once in 171 seconds, in which the timer comes round.
#[derive(Default)]
pub struct Clock {
    counts: u64,
}

impl Clock {
    /// The time now.
    pub fn now(&mut self) -> Duration {
        // SAFETY: reading the timer's value has no effect.
        let counted = !unsafe { (&raw const (*TIMER)[1]).read_volatile() };
        self.counts += u64::from(counted.wrapping_sub(self.counts as u32));
        Duration::from_nanos(self.counts * NANOSECONDS_PER_COUNT)
    }
}

/// All of the flash chip that the cartridge is written to.
pub fn cartridge_flash() -> &'static [u8] {
    let start = &raw const _cartridge_start;
    // SAFETY: the memory map has this range, and nothing writes to it.
    unsafe { core::slice::from_raw_parts(start, (&raw const _cartridge_end).addr() - start.addr()) }
}

/// How much of the flash for saves is erased at a time.
pub const SAVE_SLOT_BYTES: usize = 128 * 1024;

/// The flash for saves. The board has RAM there, which this uses by the rules of NOR flash: erasing sets every bit
/// of a slot, and programming can only clear bits. A device's driver would go here.
pub struct SaveFlash(&'static mut [[u8; SAVE_SLOT_BYTES]]);

impl SaveFlash {
    /// All of it, the first time.
    pub fn take() -> Option<Self> {
        cortex_m::singleton!(: () = ())?;
        let start = &raw mut _saves_start;
        let slots = ((&raw const _saves_end).addr() - start.addr()) / SAVE_SLOT_BYTES;
        // SAFETY: the memory map has this range, and it is handed out once.
        Some(Self(unsafe { core::slice::from_raw_parts_mut(start.cast(), slots) }))
    }

    /// The number of each slot.
    pub fn slots(&self) -> Range<usize> {
        0..self.0.len()
    }

    /// What a slot holds.
    pub fn slot(&self, slot: usize) -> &[u8] {
        &self.0[slot]
    }

    /// Sets every bit of a slot.
    pub fn erase(&mut self, slot: usize) {
        self.0[slot].fill(0xff);
    }

    /// Clears the bits that are clear in `bytes`.
    pub fn program(&mut self, slot: usize, offset: usize, bytes: &[u8]) {
        self.0[slot][offset..][..bytes.len()].iter_mut().zip(bytes).for_each(|(cell, byte)| *cell &= byte);
    }
}

/// How much flash the program takes. It starts at 0, and the statics' first values come last.
pub fn program_bytes() -> usize {
    (&raw const __sidata).addr() + (&raw const __edata).addr() - (&raw const __sdata).addr()
}

/// The addresses of the stack, the statics and the heap, which follow one another and are all the RAM.
pub fn ram() -> [Range<usize>; 3] {
    let [stack, statics] = [&raw const _stack_end, &raw const _stack_start].map(<*const _>::addr);
    let heap = cortex_m_rt::heap_start().addr();
    [stack..statics, statics..heap, heap..(&raw const _heap_end).addr()]
}

/// The deepest that the stack has been, going by how much of the pattern that it started with is gone.
pub fn stack_peak_bytes() -> usize {
    let [stack, ..] = ram();
    // SAFETY: each is a word of the stack, read from below until the first that has been used.
    let is_untouched =
        |&address: &usize| unsafe { (address as *const u32).read_volatile() } == STACK_PAINT_VALUE;
    stack.len() - 4 * stack.step_by(4).take_while(is_untouched).count()
}

#[exception]
unsafe fn HardFault(frame: &ExceptionFrame) -> ! {
    crate::fail(format_args!("a hard fault at {:#010x}", frame.pc()))
}
