// The vertex shader of objects.
#include "common/frame.glsl"
#include "materials/vertex.glsl"
#include "models/instance.glsl"
#include "models/mesh.glsl"

void placeVertex() {
    loadInstance();
    vec3 position = placePoint(loadVertex());
    vec4 normal = vertexNormal();
    Corner c = Corner(clusterMaterial, position, vec4(placeNormal(normal.xyz), normal.w), vec4(0.0), vec2(0.0), vec4(1.0));
    if ((KIND & KIND_MAPS) != 0) c.uv = vertexUV();
#ifdef FULL
    if (hasMap(NORMAL_MAP)) c.tangent = vertexTangent();
    c.tangent.xyz = placeDirection(c.tangent.xyz);
    c.colour = vertexRGBA();
#endif
    uvec4 light = instanceTexel(3); // see plants.comp
    vec4 air = PLANT ? vec4(unpackHalf2x16(light.y), unpackHalf2x16(light.z)) : haze(position);
    emitCorner(c, looks.x, air, PLANT ? unpackHalf2x16(light.w) : landLight(position), vec4(tooCoarse, clusterFormat >> 16 & 255u, looks.zw));
}
