// Puts each pixel of the picture through the grade, in integers so that the result is exact.

uniform sampler2D picture;
uniform ivec4 rows[3];

out vec4 result;

void main() {
    ivec4 color = ivec4(texelFetch(picture, ivec2(gl_FragCoord.xy), 0) * 255.0 + 0.5);
    result = vec4(through_matrix(color, rows[0], rows[1], rows[2])) / 255.0;
}
