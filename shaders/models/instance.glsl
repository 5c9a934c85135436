// The instance that a draw shows. Vertex shaders read through texel buffers, which take a software driver a fraction of the time.
#include "models/placement.glsl"

// All but layerTest is for missing.vert.
layout(push_constant) uniform Call {
    vec3 low;   bool oneBox;
    vec3 high;  int layerTest; // see materials/layers.glsl
} call;

layout(location = 0) in uint entry; // of the draw order

layout(set = 1, binding = 0) uniform usamplerBuffer instances; // four texels each

vec4 looks; // see Instance
bool tooCoarse;

uvec4 instanceTexel(int i) { return texelFetch(instances, 4 * int(entry & ~BLURRED) + i); }

// Sets those, and the transform.
void loadInstance() {
    uvec4 third = instanceTexel(2);
    placement = uintBitsToFloat(instanceTexel(0));
    shape = uintBitsToFloat(instanceTexel(1));
    rotation = uintBitsToFloat(third.xyz);
    looks = unpackUnorm4x8(third.w);
    tooCoarse = (third.w & LOOKS_TOO_COARSE | entry & BLURRED) != 0u;
}
