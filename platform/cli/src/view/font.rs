//! Views a font.

pub(super) use super::picture::VIEWER;
