//! Compiles a pair of shaders for either kind of OpenGL.

use super::Api;
use glow::HasContext;

/// A linked vertex and fragment shader.
pub(super) struct Program(glow::Program);

impl Program {
    /// Puts `shaders/common.glsl` before both sources. `samplers` get texture units in order, from 0.
    pub fn new(
        gl: &glow::Context,
        api: Api,
        vertex: &str,
        fragment: &str,
        samplers: &[&str],
    ) -> Result<Self, String> {
        let version = match api {
            Api::Core => "330 core",
            Api::Embedded => "300 es",
        };
        let common = include_str!("shaders/common.glsl");
        // SAFETY: the context is current, and glow passes each string with its length.
        unsafe {
            let program = gl.create_program()?;
            for (kind, source) in [(glow::VERTEX_SHADER, vertex), (glow::FRAGMENT_SHADER, fragment)] {
                let shader = gl.create_shader(kind)?;
                gl.shader_source(shader, &format!("#version {version}\n{common}\n{source}"));
                gl.compile_shader(shader);
                if !gl.get_shader_compile_status(shader) {
                    return Err(format!(
                        "a shader did not compile: {}",
                        gl.get_shader_info_log(shader).trim()
                    ));
                }
                gl.attach_shader(program, shader);
            }
            gl.link_program(program);
            if !gl.get_program_link_status(program) {
                return Err(format!("the shaders did not link: {}", gl.get_program_info_log(program).trim()));
            }
            gl.use_program(Some(program));
            for (unit, name) in (0..).zip(samplers) {
                gl.uniform_1_i32(gl.get_uniform_location(program, name).as_ref(), unit);
            }
            Ok(Self(program))
        }
    }

    pub fn uniform(&self, gl: &glow::Context, name: &str) -> Option<glow::UniformLocation> {
        // SAFETY: the context is current, and the program is linked.
        unsafe { gl.get_uniform_location(self.0, name) }
    }

    /// Makes this the program that draws, and whose uniforms are set.
    pub fn select(&self, gl: &glow::Context) {
        // SAFETY: the context is current, and the program is linked.
        unsafe { gl.use_program(Some(self.0)) };
    }
}
