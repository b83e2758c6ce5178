//! Spawns the objects of a map.

use super::Loader;
use crate::assets::Request;
use crate::json::Failed;

impl Loader<'_> {
    pub(super) fn load_map(&mut self, request: Request) -> Result<(), Failed> {
        self.loading.locate(request.asset).map(drop)
    }
}
