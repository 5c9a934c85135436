#version 460
// A surface in the shadow map. One that is blended casts a full shadow where it is more than half opaque, and none elsewhere.
#include "materials/table.glsl"
#include "materials/sample.glsl"

layout(location = 0) in vec3 uvAndOpacity;
layout(location = 1) flat in uvec3 material; // its number, and the place of its colour map
layout(location = 2) flat in float cutoff;

void main() {
    if (!MASKED && !BLENDED) return;
    // Only the mips that are always resident are read, so that shadows do not change as others come and go.
    vec2 uv = uvAndOpacity.xy;
    float alpha = (KIND & KIND_SAMPLERS) != 0 ? sampleMap(material.x, COLOUR_MAP, uv, true).value.a : hasMap(COLOUR_MAP) ? tailAlpha(material.yz, uv) : 1.0;
    float opacity = alpha * uvAndOpacity.z;
    if (MASKED ? opacity < cutoff : opacity <= 0.5) discard;
}
