//! How a game makes textures from code.

use crate::assets::{Assets, ImageRef, SceneRef, TextureError};
use crate::debug::Warnings;
use crate::platform::Format;

/// Makes textures from code. They are released with the top scene, and are not part of the state.
pub struct Textures<'a> {
    pub(super) scene: SceneRef,
    pub(super) assets: &'a mut Assets,
    pub(super) warnings: &'a Warnings,
}

impl Textures<'_> {
    /// The scene that the textures will belong to.
    pub fn scene(&self) -> SceneRef {
        self.scene
    }

    /// Makes the image `id` from rows of straight-alpha `pixels`. Setting it again with the same size and
    /// format rewrites it in place. A failure is also logged, once.
    pub fn set(
        &mut self,
        id: &str,
        size: [u16; 2],
        format: Format,
        pixels: &[u8],
    ) -> Result<ImageRef, TextureError> {
        let image = ImageRef::new(id);
        self.assets.set_texture(image, size, format, pixels).map(|()| image).inspect_err(|&error| match error
        {
            TextureError::Full(shortfall) => {
                self.warnings.shortfall(shortfall, format_args!("making the texture {id:?}"))
            }
            TextureError::WrongSize | TextureError::Indexed => {
                self.warnings.once(id, |f| write!(f, "cannot make {id:?}: {error}"))
            }
        })
    }
}
