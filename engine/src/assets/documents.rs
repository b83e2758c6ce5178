//! What the loaders of JSON files share.

use super::{AssetId, AssetKind, Loading};
use crate::json::{Document, Failed, Value};
use crate::memory::{Arena, Record};

impl<'a> Loading<'a> {
    /// Finds an asset's own file, and lends it to `read`.
    pub fn with_document<T>(
        &mut self,
        asset: AssetId,
        scratch: &Arena,
        read: impl FnOnce(&mut Self, Document<'_>) -> Result<T, Failed>,
    ) -> Result<T, Failed> {
        let path = self.locate(asset)?;
        let document = self.document(asset, &path, scratch)?;
        read(self, document)
    }

    /// A JSON file that `asset` needs.
    pub fn document<'s>(
        &mut self,
        asset: AssetId,
        path: &'s str,
        scratch: &'s Arena,
    ) -> Result<Document<'s>, Failed>
    where
        'a: 's,
    {
        Document::new(path, self.read(asset, path, scratch)?, scratch, self.faults)
    }

    /// Reads a string as an id, and [notes](Loading::note) it.
    pub fn read_id(&mut self, kind: AssetKind, value: Value<'_, '_>) -> Result<AssetId, Failed> {
        let (document, (text, offset)) = (value.document(), value.located()?);
        self.note_id(document, kind, text, offset)
    }

    /// Stores what was read under the asset's own id.
    pub fn store<R: Record>(&mut self, asset: AssetId, record: R) -> Result<(), Failed> {
        self.assets.table.insert(asset.hash, record).map(drop).map_err(|short| self.shortfall(asset, short))
    }
}
