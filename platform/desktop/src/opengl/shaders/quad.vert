// Makes the four corners of a quad's box, and hands its fields on without interpolation.

uniform vec2 screen;
uniform isampler2D matrices;
uniform usampler2D sprites;
uniform usampler2D swaps;
uniform uint matrices_shift;
uniform uint sprites_shift;
uniform uint swaps_shift;

layout(location = 0) in uvec4 quad_bounds;
layout(location = 1) in ivec2 quad_origin;
layout(location = 2) in ivec2 quad_step_x;
layout(location = 3) in ivec2 quad_step_y;
layout(location = 4) in uint quad_offset;
layout(location = 5) in uvec2 quad_size;
layout(location = 6) in uvec4 quad_tint;
layout(location = 7) in uvec2 quad_style_and_matrix;

flat out ivec4 corner_and_origin;
flat out ivec4 steps;
flat out uvec4 size_offset_style;
flat out ivec4 tint;
flat out ivec4 red_row;
flat out ivec4 green_row;
flat out ivec4 blue_row;
flat out int has_matrix;
// In words: where the palette starts, and where the swap starts and ends.
flat out uvec3 palette_and_swap;

uint word(uvec4 bytes) {
    return bytes.x | bytes.y << 8u | bytes.z << 16u | bytes.w << 24u;
}

void main() {
    corner_and_origin = ivec4(ivec2(quad_bounds.xy), quad_origin);
    steps = ivec4(quad_step_x, quad_step_y);
    size_offset_style = uvec4(quad_size, quad_offset, quad_style_and_matrix.x);
    tint = ivec4(quad_tint);

    has_matrix = int(quad_style_and_matrix.y);
    uint first_row = (max(quad_style_and_matrix.y, 1u) - 1u) * 3u;
    red_row = texelFetch(matrices, folded(first_row, matrices_shift), 0);
    green_row = texelFetch(matrices, folded(first_row + 1u, matrices_shift), 0);
    blue_row = texelFetch(matrices, folded(first_row + 2u, matrices_shift), 0);

    palette_and_swap = uvec3(0u);
    if (((quad_style_and_matrix.x >> FORMAT) & 3u) == FORMAT_INDEXED) {
        uint header = (quad_offset >> 2u) - 1u;
        uint anchor = header - (word(texelFetch(sprites, folded(header, sprites_shift), 0)) >> 8u);
        palette_and_swap.x = word(texelFetch(sprites, folded(anchor, sprites_shift), 0)) >> 2u;
    }
    uint swap = quad_style_and_matrix.x >> SWAP;
    if (swap != 0u) {
        uint range = word(texelFetch(swaps, folded(swap, swaps_shift), 0));
        palette_and_swap.yz = uvec2(range & 0xffffu, range >> 16u);
    }

    uint x = (gl_VertexID & 1) == 0 ? quad_bounds.x : quad_bounds.z;
    uint y = (gl_VertexID & 2) == 0 ? quad_bounds.y : quad_bounds.w;
    gl_Position = vec4(vec2(uvec2(x, y)) * 2.0 / screen - 1.0, 0.0, 1.0);
}
