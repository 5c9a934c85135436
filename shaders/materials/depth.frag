#version 460
// A surface in the depth prepass, which decides for the colour pass which fragments show.
#include "common/dither.glsl"
#include "materials/table.glsl"
#include "materials/sample.glsl"

layout(location = 0) in vec3 uvAndOpacity;
layout(location = 1) flat in uint material;
layout(location = 2) flat in vec2 dither;

void main() {
    if (MASKED) {
        float opacity = sampleMap(material, COLOUR_MAP, uvAndOpacity.xy, false).value.a, cutoff = 0.5;
        if ((KIND & KIND_FULL) != 0) {
            opacity *= materials[material].colour.a * ((materials[material].flags & MATERIAL_VERTEX_COLOURS) != 0u ? uvAndOpacity.z : 1.0);
            cutoff = materials[material].cutoff;
        }
        if (opacity < cutoff) discard;
    }
    if (DISCARDS && !showsAt(dither)) discard;
}
