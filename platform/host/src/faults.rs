//! The faults that a load reports, as an error that a tool can keep.

use brimful_engine::json::{Failed, Fault, Faults};
use std::cell::RefCell;
use std::collections::HashSet;
use std::fmt;

/// Faults as `file:line:column: message`. It displays one to a line.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FaultList(pub Vec<String>);

impl FaultList {
    /// One list, in which a fault that several loads met stands once.
    pub fn merge(lists: impl IntoIterator<Item = Self>) -> Self {
        let mut seen = HashSet::new();
        Self(lists.into_iter().flat_map(|list| list.0).filter(|line| seen.insert(line.clone())).collect())
    }

    /// Fails unless the list is empty.
    pub fn into_result(self) -> Result<(), Self> {
        if self.0.is_empty() { Ok(()) } else { Err(self) }
    }
}

impl fmt::Display for FaultList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.join("\n"))
    }
}

impl std::error::Error for FaultList {}

/// Runs `load`, and if it fails gives the faults that it reported.
pub fn gather_faults<T>(load: impl FnOnce(&Faults<'_>) -> Result<T, Failed>) -> Result<T, FaultList> {
    let lines = RefCell::new(Vec::new());
    let result = load(&Faults::new(&|fault: Fault<'_>| lines.borrow_mut().push(fault.to_string())));
    result.map_err(|Failed| FaultList(lines.into_inner()))
}
