#version 460
#include "object_pixel.glsl"
