#version 460
#define PLACE
#include "casters.glsl"
