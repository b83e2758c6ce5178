//! Loads state machines.

use super::{Loading, Request};
use crate::json::Failed;
use crate::memory::Arena;

impl Loading<'_> {
    pub(crate) fn load_machine(&mut self, request: Request, _scratch: &mut Arena) -> Result<(), Failed> {
        self.locate(request.asset).map(drop)
    }
}
