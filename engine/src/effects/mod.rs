//! Timers, tweens and menus.

#![forbid(unsafe_code)]
