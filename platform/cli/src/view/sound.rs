//! Views a sound.

pub(super) use super::picture::VIEWER;
