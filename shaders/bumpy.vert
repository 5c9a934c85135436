#version 460
// An object with a normal texture.
#define BUMPY
#include "object_vertex.glsl"
