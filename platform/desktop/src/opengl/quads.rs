//! Draws a list's quads. They go to the GPU as they are, one instance each, and the shaders do the rest.
//!
//! Normal and additive quads share a blend function, so only a run of multiplying quads starts a new draw call.

use super::Api;
use super::program::Program;
use super::texture::{Layout, LinearTexture};
use crate::WindowOptions;
use brimful_engine::platform::{Blend, ColorMatrix, ColorSwap, DrawList, Palette, Quad, Screen, Style};
use glow::HasContext;
use std::mem::offset_of;

/// The inputs of `quad.vert` in order of location: how many numbers, their type, and their place in a quad.
const ATTRIBUTES: [(i32, u32, usize); 8] = [
    (4, glow::UNSIGNED_SHORT, offset_of!(Quad, bounds)),
    (2, glow::INT, offset_of!(Quad, origin)),
    (2, glow::INT, offset_of!(Quad, step_x)),
    (2, glow::INT, offset_of!(Quad, step_y)),
    (1, glow::UNSIGNED_INT, offset_of!(Quad, offset)),
    (2, glow::UNSIGNED_SHORT, offset_of!(Quad, size)),
    (4, glow::UNSIGNED_BYTE, offset_of!(Quad, tint)),
    // The style and the matrix travel together: some GPUs need every attribute aligned to 4 bytes.
    (2, glow::UNSIGNED_SHORT, offset_of!(Quad, style)),
];
const _: () = assert!(offset_of!(Quad, matrix) == offset_of!(Quad, style) + 2);

/// Room for every matrix that a quad can name.
const MATRIX_BYTES: usize = u16::MAX as usize * size_of::<ColorMatrix>();

/// The GPU's copy of the swaps opens with a word for each swap number: the words at which its colours start
/// and end, as two `u16`. The colours follow in premultiplied pairs.
const SWAP_WORDS: usize = Style::MAX_SWAPS + 1 + Style::MAX_SWAPS * Palette::MAX_COLORS * 2;
const _: () = assert!(SWAP_WORDS <= u16::MAX as usize);

/// The program that draws quads, and the GPU's copies of what they refer to.
pub(super) struct QuadPass {
    program: Program,
    vertex_array: glow::VertexArray,
    instances: glow::Buffer,
    sprites: LinearTexture,
    text: LinearTexture,
    matrices: LinearTexture,
    swaps: LinearTexture,
    swap_words: Vec<[u8; 4]>,
}

impl QuadPass {
    pub fn new(gl: &glow::Context, api: Api, options: &WindowOptions<'_>) -> Result<Self, String> {
        let sprites = LinearTexture::new(gl, "the sprite stack", Layout::BYTES, options.sprite_bytes)?;
        let text = LinearTexture::new(gl, "the text stack", Layout::BYTES, options.text_bytes)?;
        let matrices = LinearTexture::new(gl, "the colour matrices", Layout::WEIGHTS, MATRIX_BYTES)?;
        let swaps = LinearTexture::new(gl, "the colour swaps", Layout::BYTES, SWAP_WORDS * 4)?;
        let (vertex, fragment) = (include_str!("shaders/quad.vert"), include_str!("shaders/quad.frag"));
        let program = Program::new(gl, api, vertex, fragment, &["sprites", "text", "matrices", "swaps"])?;
        // SAFETY: the context is current, and these take no pointers.
        let pass = unsafe {
            let vertex_array = gl.create_vertex_array()?;
            gl.bind_vertex_array(Some(vertex_array));
            for location in 0..ATTRIBUTES.len() as u32 {
                gl.enable_vertex_attrib_array(location);
                gl.vertex_attrib_divisor(location, 1);
            }
            let (instances, swap_words) = (gl.create_buffer()?, Vec::with_capacity(SWAP_WORDS));
            Self { program, vertex_array, instances, sprites, text, matrices, swaps, swap_words }
        };
        pass.set_sizes(gl, options.screen);
        Ok(pass)
    }

    /// Makes room for longer stacks. [`QuadPass::set_sizes`] must follow, even after a failure.
    pub fn grow(&mut self, gl: &glow::Context, [sprites, text]: [usize; 2]) -> Result<(), String> {
        self.sprites.grow(gl, "the sprite stack", sprites)?;
        self.text.grow(gl, "the text stack", text)
    }

    /// Tells the shaders how large the screen and the textures are.
    pub fn set_sizes(&self, gl: &glow::Context, screen: Screen) {
        let program = &self.program;
        program.select(gl);
        // SAFETY: the context is current, and these take no pointers.
        unsafe {
            gl.uniform_2_f32(
                program.uniform(gl, "screen").as_ref(),
                screen.width.into(),
                screen.height.into(),
            );
            for (name, texture) in [
                ("sprites_shift", &self.sprites),
                ("text_shift", &self.text),
                ("matrices_shift", &self.matrices),
                ("swaps_shift", &self.swaps),
            ] {
                gl.uniform_1_u32(program.uniform(gl, name).as_ref(), texture.row_shift());
            }
        }
    }

    fn update_swaps(&mut self, gl: &glow::Context, swaps: &[&[ColorSwap]]) {
        let words = &mut self.swap_words;
        words.clear();
        // With no swaps, no quad reads even its range.
        words.resize(if swaps.is_empty() { 0 } else { swaps.len() + 1 }, [0; 4]);
        for (index, swap) in swaps.iter().enumerate() {
            let (start, colors) = (words.len(), swap.iter().flat_map(|swap| [swap.from, swap.to]));
            words.extend(colors.map(|color| bytemuck::cast::<_, [u8; 4]>(color.premultiplied())));
            words[index + 1] = (start as u32 | (words.len() as u32) << 16).to_le_bytes();
        }
        self.swaps.bind_and_update(gl, 3, words.as_flattened(), &(0..words.len() * 4));
    }

    /// Takes the list's changed texels, and draws its quads into the bound framebuffer.
    pub fn draw(&mut self, gl: &glow::Context, list: &DrawList<'_>) {
        let matrices: &[u8] = bytemuck::cast_slice(list.matrices);
        self.sprites.bind_and_update(gl, 0, list.sprites.bytes, &list.sprites.changed);
        self.text.bind_and_update(gl, 1, list.text.bytes, &list.text.changed);
        self.matrices.bind_and_update(gl, 2, matrices, &(0..matrices.len()));
        self.update_swaps(gl, list.swaps);
        self.program.select(gl);
        // SAFETY: the context is current, and glow passes the slice's own length.
        unsafe {
            gl.bind_vertex_array(Some(self.vertex_array));
            gl.bind_buffer(glow::ARRAY_BUFFER, Some(self.instances));
            // Replacing the whole store lets the driver go on without waiting for the last frame's draws.
            gl.buffer_data_u8_slice(glow::ARRAY_BUFFER, bytemuck::cast_slice(list.quads), glow::STREAM_DRAW);
            gl.enable(glow::BLEND);
            gl.blend_equation(glow::FUNC_ADD);
        }

        let multiplies = |quad: &Quad| quad.style.blend() == Blend::Multiply;
        let mut run_start = 0;
        for run in list.quads.chunk_by(|a, b| multiplies(a) == multiplies(b)) {
            let (source, destination) = match multiplies(&run[0]) {
                true => (glow::ZERO, glow::SRC_COLOR),
                false => (glow::ONE, glow::ONE_MINUS_SRC_ALPHA),
            };
            // SAFETY: the context is current, and the run lies within the buffer that was just filled.
            unsafe {
                // These versions of OpenGL cannot start at a later instance, so the attributes move instead.
                for (location, (count, kind, offset)) in (0..).zip(ATTRIBUTES) {
                    let stride = size_of::<Quad>() as i32;
                    gl.vertex_attrib_pointer_i32(location, count, kind, stride, (run_start + offset) as i32);
                }
                gl.blend_func_separate(source, destination, glow::ZERO, glow::ONE);
                gl.draw_arrays_instanced(glow::TRIANGLE_STRIP, 0, 4, run.len() as i32);
            }
            run_start += size_of_val(run);
        }
    }
}
