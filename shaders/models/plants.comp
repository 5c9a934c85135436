#version 460
// One thread works out the haze and the land's shadow for one instance of a plant, as is done for its impostor. That spares its
// hundreds of vertices several lookups each. The results take the place of the instance's last three words, which have done their work.
#include "common/frame.glsl"
#include "common/light.glsl"
#include "models/cull.glsl"

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= min(result.lists[0].count, uint(instances.length()))) return;
    Model m = models[instances[i].model];
    if ((m.flags & MODEL_PLANT) == 0u || instances[i].level == BOUNDS) return;
    placement = instances[i].placement;
    shape = instances[i].shape;
    rotation = instances[i].rotation;
    vec4 grid = uintBitsToFloat(cache[4u * pages[m.firstPage].address]);
    vec3 middle = placePoint((vec3(0.0, m.middle, 0.0) - grid.xyz) / grid.w);
    vec4 air = haze(middle);
    instances[i].level = packHalf2x16(air.xy);
    instances[i].id = packHalf2x16(air.zw);
    instances[i].allowed = packHalf2x16(landLight(middle));
}
