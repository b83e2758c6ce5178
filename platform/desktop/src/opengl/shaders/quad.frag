// The drawing rules of the engine's draw list for one pixel, in integers. Only the last step, combining with
// the screen, is left to the GPU's own arithmetic.

uniform usampler2D sprites;
uniform usampler2D text;
uniform uint sprites_shift;
uniform uint text_shift;

flat in ivec4 corner_and_origin;
flat in ivec4 steps;
flat in uvec4 size_offset_style;
flat in ivec4 tint;
flat in ivec4 red_row;
flat in ivec4 green_row;
flat in ivec4 blue_row;
flat in int has_matrix;

out vec4 result;

// Where each two-bit field of a style is, and the values that are not the first.
const uint SOURCE = 0u, FORMAT = 2u, BLEND = 6u, FILTER = 8u;
const uint SOURCE_TEXT = 1u, SOURCE_SOLID = 2u, FORMAT_ALPHA = 1u;
const uint BLEND_ADD = 1u, BLEND_MULTIPLY = 2u, FILTER_BILINEAR = 1u;

uint style(uint field) {
    return (size_offset_style.w >> field) & 3u;
}

// The texel in a column and row, both clamped to the texture.
ivec4 texel(ivec2 place) {
    uvec2 size = size_offset_style.xy;
    uvec2 clamped = uvec2(clamp(place, ivec2(0), ivec2(size) - 1));
    uint index = clamped.y * size.x + clamped.x;
    bool is_alpha = style(FORMAT) == FORMAT_ALPHA;
    uint address = size_offset_style.z + (is_alpha ? index : index << 2u);
    uvec4 bytes;
    if (style(SOURCE) == SOURCE_TEXT) {
        bytes = texelFetch(text, folded(address >> 2u, text_shift), 0);
    } else {
        bytes = texelFetch(sprites, folded(address >> 2u, sprites_shift), 0);
    }
    uvec2 pair = (address & 2u) == 0u ? bytes.xy : bytes.zw;
    return ivec4(is_alpha ? uvec4((address & 1u) == 0u ? pair.x : pair.y) : bytes);
}

ivec4 mixed(ivec4 first, ivec4 second, int weight) {
    return (first * (256 - weight) + second * weight + 128) >> 8;
}

ivec4 sampled(ivec2 uv) {
    if (style(SOURCE) == SOURCE_SOLID) {
        return ivec4(255);
    }
    if (style(FILTER) != FILTER_BILINEAR) {
        return texel(uv >> 16);
    }
    ivec2 first = (uv - 0x8000) >> 16;
    ivec2 weight = ((uv - 0x8000) >> 8) & 255;
    ivec4 upper = mixed(texel(first), texel(first + ivec2(1, 0)), weight.x);
    ivec4 lower = mixed(texel(first + ivec2(0, 1)), texel(first + ivec2(1, 1)), weight.x);
    return mixed(upper, lower, weight.y);
}

// (x * y + 127) / 255 without a division, which GPUs do slowly.
ivec4 product(ivec4 x, ivec4 y) {
    ivec4 biased = x * y + 128;
    return (biased + (biased >> 8)) >> 8;
}

void main() {
    ivec2 from_corner = ivec2(gl_FragCoord.xy) - corner_and_origin.xy;
    ivec2 uv = corner_and_origin.zw + steps.xy * from_corner.x + steps.zw * from_corner.y;

    // Outside the texture this stays clear, which leaves the screen as it is under every blend.
    ivec4 color = ivec4(0);
    if (all(lessThan(uvec2(uv >> 16), size_offset_style.xy))) {
        color = sampled(uv);
        if (has_matrix != 0) {
            color = through_matrix(color, red_row, green_row, blue_row);
        }
        color = product(color, tint);
    }

    if (style(BLEND) == BLEND_ADD) {
        color.a = 0;
    } else if (style(BLEND) == BLEND_MULTIPLY) {
        color.rgb = min(color.rgb + 255 - color.a, 255);
    }
    result = vec4(color) / 255.0;
}
