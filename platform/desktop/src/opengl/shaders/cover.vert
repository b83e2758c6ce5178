// One triangle that covers the viewport.

// From (0, 0) at the viewport's top left to (1, 1) at its bottom right.
out vec2 place;

void main() {
    vec2 corner = vec2(ivec2(gl_VertexID & 1, gl_VertexID >> 1) * 2);
    place = vec2(corner.x, 1.0 - corner.y);
    gl_Position = vec4(corner * 2.0 - 1.0, 0.0, 1.0);
}
