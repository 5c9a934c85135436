#version 460
// An object as the sun sees it, in one strip of the shadow map.
#include "common/frame.glsl"
#include "common/daylight.glsl"
#include "materials/table.glsl"
#include "models/instance.glsl"
#include "models/mesh.glsl"

layout(location = 0) out vec3 uvAndOpacity;
layout(location = 1) flat out uvec3 material;
layout(location = 2) flat out float cutoff;
out float gl_ClipDistance[2];

void main() {
    loadInstance();
    vec3 vertex = loadVertex();
    int strip = int(round(looks.x * 255.0));
    vec3 at = inCascade(fromSun(placePoint(vertex)), daylight.cascades[strip]);
    gl_Position = vec4(at.x, (at.y + float(2 * strip + 1)) / float(CASCADES) - 1.0, min(at.z * 0.5 + 0.5, 1.0), 1.0);
    gl_ClipDistance[0] = 1.0 + at.y;
    gl_ClipDistance[1] = 1.0 - at.y;
    if (!MASKED && !BLENDED) return;

    uint m = clusterMaterial;
    float opacity = 1.0;
    cutoff = 0.5;
    if ((KIND & KIND_FULL) != 0) {
        opacity = materials[m].colour.a * (BLENDED ? 1.0 - materials[m].transmission : 1.0);
        if ((materials[m].flags & MATERIAL_VERTEX_COLOURS) != 0u) opacity *= vertexRGBA().a;
        cutoff = materials[m].cutoff;
    }
    material = uvec3(m, hasMap(COLOUR_MAP) ? places[materials[m].maps[COLOUR_MAP].texture] : uvec2(0u));
    uvAndOpacity = vec3(vertexUV(), opacity);
}
