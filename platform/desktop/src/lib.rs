//! Brimful's SDL2 window and OpenGL renderer.
