//! A 2D game engine that works like a console.

#![no_std]

pub mod platform;
