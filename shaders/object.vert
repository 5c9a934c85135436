#version 460
#include "frame.glsl"
#include "instance.glsl"
#include "light.glsl"

layout(location = 2) in vec3 vertex;
layout(location = 3) in vec4 normalAndOpenness;
layout(location = 4) in vec2 vertexUV;

layout(location = 0) out vec2 uv;
layout(location = 1) out vec3 light; // lit per vertex: most objects are a few pixels across
layout(location = 2) out vec4 air;
layout(location = 3) flat out float cell;

void main() {
    vec3 position = placed(vertex);
    gl_Position = project(position);
    uv = vertexUV;
    light = shade(vec3(heading.z), turn(normalAndOpenness.xyz), normalAndOpenness.w);
    air = haze(position);
    cell = heading.w;
}
