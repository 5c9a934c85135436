// The table of materials, and where their textures are. See assets.ObjectMaterial, and internal/models/materials.go.
#include "common/constants.glsl"

layout(constant_id = 1) const int KIND = 0; // of the materials that this pipeline draws
const bool MASKED = (KIND & KIND_MASK) != 0, BLENDED = (KIND & KIND_BLEND) != 0, PAGED = (KIND & KIND_PAGED) != 0;
const bool PLANT = (KIND & KIND_PLANT) != 0;

// Unless this is set, a pipeline has no fades or holes to leave out, or follows the prepass. See internal/models/prepass.go.
layout(constant_id = 5) const bool DISCARDS = true;

bool hasMap(int map) { return (KIND >> map & 1) != 0; }

struct Map {
    vec3 toU; uint texture;
    vec3 toV; uint sampling; // the wrap modes along u and v, and 1 for nearest, a byte each
};

struct Material {
    vec4 colour;
    vec3 emission; float cutoff;
    float roughness, metalness, reflectance, transmission;
    float normalScale, occlusion;
    uint flags;
    Map maps[MAP_COUNT];
};

layout(set = 2, binding = 0) readonly buffer Materials { Material materials[]; };
layout(set = 2, binding = 1) readonly buffer Places { uvec2 places[]; }; // by texture: see feature.TextureBinding
