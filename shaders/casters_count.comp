#version 460
#include "casters.glsl"
