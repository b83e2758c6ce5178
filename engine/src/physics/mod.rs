//! Bodies and colliders.

#![forbid(unsafe_code)]
