//! Loads a picture that is one whole frame.

use super::{AssetId, Frame, Loading};
use crate::json::Failed;

impl Loading<'_> {
    pub(crate) fn load_image(&mut self, image: AssetId) -> Result<(), Failed> {
        if self.assets.table.get::<Frame>(image.hash).is_some() {
            return Ok(());
        }
        let path = self.locate(image)?;
        self.with_picture(image, &path, |assets, picture| {
            let frame = assets.store_picture(picture)?;
            assets.table.insert(image.hash, frame).map(drop)
        })
    }
}
