#version 460
// An object in the depth prepass.
#include "common/frame.glsl"
#include "models/instance.glsl"
#include "models/mesh.glsl"

layout(location = 0) out vec3 uvAndOpacity;
layout(location = 1) flat out uint material;
layout(location = 2) flat out vec2 dither;

invariant gl_Position;

void main() {
    loadInstance();
    gl_Position = project(placePoint(loadVertex()));
    material = clusterMaterial;
    dither = looks.zw;
    uvAndOpacity = vec3(vertexUV(), vertexRGBA().a);
}
