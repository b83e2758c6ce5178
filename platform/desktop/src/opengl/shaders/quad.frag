// The drawing rules of the engine's draw list for one pixel, in integers. Only the last step, combining with
// the screen, is left to the GPU's own arithmetic.

uniform usampler2D sprites;
uniform usampler2D text;
uniform usampler2D swaps;
uniform uint sprites_shift;
uniform uint text_shift;
uniform uint swaps_shift;

flat in ivec4 corner_and_origin;
flat in ivec4 steps;
flat in uvec4 size_offset_style;
flat in ivec4 tint;
flat in ivec4 red_row;
flat in ivec4 green_row;
flat in ivec4 blue_row;
flat in int has_matrix;
flat in uvec3 palette_and_swap;

out vec4 result;

uint style(uint field) {
    return (size_offset_style.w >> field) & 3u;
}

// A texel after the quad's swap, in which the first match wins.
ivec4 swapped(uvec4 color) {
    for (uint at = palette_and_swap.y; at < palette_and_swap.z; at += 2u) {
        if (texelFetch(swaps, folded(at, swaps_shift), 0) == color) {
            return ivec4(texelFetch(swaps, folded(at + 1u, swaps_shift), 0));
        }
    }
    return ivec4(color);
}

// The texel in a column and row, both clamped to the texture.
uvec4 texel(ivec2 place) {
    uvec2 size = size_offset_style.xy;
    uvec2 clamped = uvec2(clamp(place, ivec2(0), ivec2(size) - 1));
    uint index = clamped.y * size.x + clamped.x;
    bool is_byte = style(FORMAT) != 0u;
    uint address = size_offset_style.z + (is_byte ? index : index << 2u);
    uvec4 bytes;
    if (style(SOURCE) == SOURCE_TEXT) {
        bytes = texelFetch(text, folded(address >> 2u, text_shift), 0);
    } else {
        bytes = texelFetch(sprites, folded(address >> 2u, sprites_shift), 0);
    }
    uvec2 pair = (address & 2u) == 0u ? bytes.xy : bytes.zw;
    uint level = (address & 1u) == 0u ? pair.x : pair.y;
    if (style(FORMAT) == FORMAT_INDEXED) {
        return texelFetch(sprites, folded(palette_and_swap.x + level, sprites_shift), 0);
    }
    return is_byte ? uvec4(level) : bytes;
}

// Software drivers run both sides of a branch, but do leave a loop early. So both filters share one loop over
// the four texels, which the nearest filter leaves after the first, having given it all the weight.
ivec4 sampled(ivec2 uv) {
    bool is_bilinear = style(FILTER) == FILTER_BILINEAR;
    ivec2 start = is_bilinear ? uv - 0x8000 : uv;
    ivec2 weight = is_bilinear ? (start >> 8) & 255 : ivec2(0);
    int taps = is_bilinear ? 4 : 1;
    ivec4 upper = ivec4(0);
    ivec4 lower = ivec4(0);
    int tap = 0;
    do {
        ivec2 corner = ivec2(tap & 1, tap >> 1);
        uvec4 stored = style(SOURCE) == SOURCE_SOLID ? uvec4(255u) : texel((start >> 16) + corner);
        ivec4 share = swapped(stored) * (corner.x == 0 ? 256 - weight.x : weight.x);
        if (corner.y == 0) {
            upper += share;
        } else {
            lower += share;
        }
    } while (++tap < taps);
    return (((upper + 128) >> 8) * (256 - weight.y) + ((lower + 128) >> 8) * weight.y + 128) >> 8;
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
