// Goes before every shader. Colours are integers from 0 to 255, as in the engine.

// On OpenGL ES, integers and what samplers return may otherwise have as few as 9 bits.
#ifdef GL_ES
precision highp float;
precision highp int;
precision highp sampler2D;
precision highp isampler2D;
precision highp usampler2D;
#endif

// Where an array's element is, in a texture with rows of 1 << shift texels.
ivec2 folded(uint index, uint shift) {
    return ivec2(uvec2(index & ((1u << shift) - 1u), index >> shift));
}

// Where each two-bit field of a quad's style is, and the values that are not the first.
const uint SOURCE = 0u, FORMAT = 2u, BLEND = 6u, FILTER = 8u;
const uint SOURCE_TEXT = 1u, SOURCE_SOLID = 2u, FORMAT_INDEXED = 2u;
const uint BLEND_ADD = 1u, BLEND_MULTIPLY = 2u, FILTER_BILINEAR = 1u;
// The swap's number has all the bits from here up.
const uint SWAP = 10u;

// A colour through the three rows of a colour matrix.
ivec4 through_matrix(ivec4 color, ivec4 red, ivec4 green, ivec4 blue) {
    ivec4 r = red * color;
    ivec4 g = green * color;
    ivec4 b = blue * color;
    ivec3 sum = ivec3(r.x + r.y + r.z + r.w, g.x + g.y + g.z + g.w, b.x + b.y + b.z + b.w);
    return ivec4(clamp((sum + 128) >> 8, 0, color.a), color.a);
}
