//! Video memory, all reserved when the window opens: arrays that shaders index, and pictures to draw into.

use brimful_engine::platform::{Color, Screen};
use glow::{HasContext, PixelPackData, PixelUnpackData};
use std::ops::Range;

/// How a texel is stored, in OpenGL's terms.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    internal_format: u32,
    format: u32,
    channel_type: u32,
    texel_bytes: usize,
}

impl Layout {
    /// Four `u8`, which a shader reads as integers.
    pub const BYTES: Self = Self {
        internal_format: glow::RGBA8UI,
        format: glow::RGBA_INTEGER,
        channel_type: glow::UNSIGNED_BYTE,
        texel_bytes: 4,
    };
    /// Four `i16`, which a shader reads as integers.
    pub const WEIGHTS: Self =
        Self { internal_format: glow::RGBA16I, channel_type: glow::SHORT, texel_bytes: 8, ..Self::BYTES };
    /// A [`Color`] that can be blended and filtered.
    const COLOR: Self = Self { internal_format: glow::RGBA8, format: glow::RGBA, ..Self::BYTES };
}

/// A copy of an array in video memory, folded into rows whose length is a power of two.
pub(super) struct LinearTexture {
    texture: glow::Texture,
    layout: Layout,
    width: usize,
    texels: usize,
}

impl LinearTexture {
    /// Reserves room for `bytes`. `label` names the array in errors.
    pub fn new(gl: &glow::Context, label: &str, layout: Layout, bytes: usize) -> Result<Self, String> {
        let texels = (bytes / layout.texel_bytes).max(1);
        let width = texels.isqrt().next_power_of_two();
        let texture = reserve(gl, layout, width, texels.div_ceil(width))
            .map_err(|cause| format!("the GPU cannot hold {label} ({bytes} bytes): {cause}"))?;
        Ok(Self { texture, layout, width, texels })
    }

    /// Makes room for `bytes` in place of what it holds, unless it has room already.
    pub fn grow(&mut self, gl: &glow::Context, label: &str, bytes: usize) -> Result<(), String> {
        if bytes / self.layout.texel_bytes > self.texels {
            let old = std::mem::replace(self, Self::new(gl, label, self.layout, bytes)?);
            // SAFETY: the context is current, and nothing refers to the texture any more.
            unsafe { gl.delete_texture(old.texture) };
        }
        Ok(())
    }

    /// Texel `i` is in row `i >> row_shift`.
    pub fn row_shift(&self) -> u32 {
        self.width.ilog2()
    }

    /// Binds the texture to `unit`, and copies to it the texels of `array` that the `changed` bytes touch.
    pub fn bind_and_update(&self, gl: &glow::Context, unit: u32, array: &[u8], changed: &Range<usize>) {
        bind(gl, unit, self.texture);
        if changed.is_empty() {
            return;
        }
        let Layout { format, channel_type, texel_bytes, .. } = self.layout;
        // A last, partial texel of a stack lies in its slack.
        let end = changed.end.div_ceil(texel_bytes).min(array.len() / texel_bytes).min(self.texels);
        let mut next = changed.start / texel_bytes;
        // At most three rectangles: the end of a row, whole rows, and the start of a row.
        while next < end {
            let (x, y) = (next % self.width, next / self.width);
            let width = (self.width - x).min(end - next);
            let height = if width == self.width { (end - next) / width } else { 1 };
            let bytes = &array[next * texel_bytes..][..width * height * texel_bytes];
            // SAFETY: the context is current, and `bytes` holds the whole rectangle, in rows that are a multiple
            // of the unpack alignment of 4.
            unsafe {
                gl.tex_sub_image_2d(
                    glow::TEXTURE_2D,
                    0,
                    x as i32,
                    y as i32,
                    width as i32,
                    height as i32,
                    format,
                    channel_type,
                    PixelUnpackData::Slice(Some(bytes)),
                );
            }
            next += width * height;
        }
    }
}

/// A picture at the game's resolution that can be drawn into, sampled and read back.
pub(super) struct Target {
    texture: glow::Texture,
    framebuffer: glow::Framebuffer,
    width: u16,
    height: u16,
}

impl Target {
    /// Reserves a black picture.
    pub fn new(gl: &glow::Context, Screen { width, height, .. }: Screen) -> Result<Self, String> {
        let texture = reserve(gl, Layout::COLOR, width.into(), height.into())
            .map_err(|cause| format!("the GPU cannot hold the screen: {cause}"))?;
        // SAFETY: the context is current, and these take no pointers.
        let (framebuffer, status) = unsafe {
            let framebuffer = gl.create_framebuffer()?;
            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(framebuffer));
            gl.framebuffer_texture_2d(
                glow::FRAMEBUFFER,
                glow::COLOR_ATTACHMENT0,
                glow::TEXTURE_2D,
                Some(texture),
                0,
            );
            (framebuffer, gl.check_framebuffer_status(glow::FRAMEBUFFER))
        };
        if status != glow::FRAMEBUFFER_COMPLETE {
            return Err(format!("the GPU cannot draw into a texture (framebuffer status {status:#06x})"));
        }
        clear(gl, Color::BLACK);
        Ok(Self { texture, framebuffer, width, height })
    }

    /// Becomes a black picture of another size, unless it has that size already.
    pub fn resize(&mut self, gl: &glow::Context, screen: Screen) -> Result<(), String> {
        if (screen.width, screen.height) != (self.width, self.height) {
            let old = std::mem::replace(self, Self::new(gl, screen)?);
            // SAFETY: the context is current, and nothing refers to these any more.
            unsafe {
                gl.delete_framebuffer(old.framebuffer);
                gl.delete_texture(old.texture);
            }
        }
        Ok(())
    }

    /// Makes this the picture that is drawn into.
    pub fn draw_into(&self, gl: &glow::Context) {
        // SAFETY: the context is current, and these take no pointers.
        unsafe {
            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(self.framebuffer));
            gl.viewport(0, 0, self.width.into(), self.height.into());
        }
    }

    /// Binds the picture to the first texture unit.
    pub fn sample(&self, gl: &glow::Context, filtered: bool) {
        bind(gl, 0, self.texture);
        set_filter(gl, if filtered { glow::LINEAR } else { glow::NEAREST });
    }

    pub fn read(&self, gl: &glow::Context, pixels: &mut [Color]) {
        let area = usize::from(self.width) * usize::from(self.height);
        assert_eq!(pixels.len(), area, "the buffer must be as large as the screen");
        self.draw_into(gl);
        let bytes = PixelPackData::Slice(Some(bytemuck::cast_slice_mut(pixels)));
        // SAFETY: the context is current, and the buffer has four bytes for each pixel, as just asserted.
        unsafe {
            gl.read_pixels(
                0,
                0,
                self.width.into(),
                self.height.into(),
                glow::RGBA,
                glow::UNSIGNED_BYTE,
                bytes,
            )
        };
    }
}

/// Fills all of the bound framebuffer with an opaque colour.
pub(super) fn clear(gl: &glow::Context, color: Color) {
    let [r, g, b] = [color.r, color.g, color.b].map(|level| f32::from(level) / 255.0);
    // SAFETY: the context is current, and these take no pointers.
    unsafe {
        gl.disable(glow::SCISSOR_TEST);
        gl.clear_color(r, g, b, 1.0);
        gl.clear(glow::COLOR_BUFFER_BIT);
    }
}

fn reserve(gl: &glow::Context, layout: Layout, width: usize, height: usize) -> Result<glow::Texture, String> {
    // SAFETY: the context is current, and this limit is a single integer.
    let max_side = unsafe { gl.get_parameter_i32(glow::MAX_TEXTURE_SIZE) } as usize;
    if width.max(height) > max_side {
        return Err(format!("it needs a texture of {width}x{height}, and the limit is {max_side} a side"));
    }
    let Layout { internal_format, format, channel_type, .. } = layout;
    // SAFETY: the context is current. The texture is made from no data, and then given one texel of at most 8 bytes.
    unsafe {
        let texture = gl.create_texture()?;
        bind(gl, 0, texture);
        // An integer texture with any other filter is incomplete, and reads as zero.
        set_filter(gl, glow::NEAREST);
        for axis in [glow::TEXTURE_WRAP_S, glow::TEXTURE_WRAP_T] {
            gl.tex_parameter_i32(glow::TEXTURE_2D, axis, glow::CLAMP_TO_EDGE as i32);
        }
        let (width, height, nothing) = (width as i32, height as i32, PixelUnpackData::Slice(None));
        gl.tex_image_2d(
            glow::TEXTURE_2D,
            0,
            internal_format as i32,
            width,
            height,
            0,
            format,
            channel_type,
            nothing,
        );
        // Drivers put off finding the memory until a texture is first written.
        let texel = PixelUnpackData::Slice(Some(bytemuck::bytes_of(&0_u64)));
        gl.tex_sub_image_2d(glow::TEXTURE_2D, 0, 0, 0, 1, 1, format, channel_type, texel);
        match gl.get_error() {
            glow::NO_ERROR => Ok(texture),
            glow::OUT_OF_MEMORY => Err("there is not enough video memory".into()),
            error => Err(format!("OpenGL error {error:#06x}")),
        }
    }
}

fn bind(gl: &glow::Context, unit: u32, texture: glow::Texture) {
    // SAFETY: the context is current, and these take no pointers.
    unsafe {
        gl.active_texture(glow::TEXTURE0 + unit);
        gl.bind_texture(glow::TEXTURE_2D, Some(texture));
    }
}

fn set_filter(gl: &glow::Context, filter: u32) {
    for direction in [glow::TEXTURE_MIN_FILTER, glow::TEXTURE_MAG_FILTER] {
        // SAFETY: the context is current, and this takes no pointer.
        unsafe { gl.tex_parameter_i32(glow::TEXTURE_2D, direction, filter as i32) };
    }
}
