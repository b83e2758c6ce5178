//! Views a sheet.

pub(super) use super::picture::VIEWER;
