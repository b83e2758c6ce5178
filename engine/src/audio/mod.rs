//! The mixer.

#![forbid(unsafe_code)]
