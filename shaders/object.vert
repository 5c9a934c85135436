#version 460
#include "object_vertex.glsl"
