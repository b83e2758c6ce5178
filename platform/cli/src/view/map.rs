//! Views a map.

pub(super) use super::picture::VIEWER;
