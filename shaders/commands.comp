#version 460
// One workgroup packs the draws of one group of parts, which share their pipeline, mesh slab and texture slab.
#include "cull.glsl"
#include "prefix.glsl"

void main() {
    uvec2 stretch = myStretch(pass.first, pass.count);
    uint mine = 0u, triangles = 0u;
    for (uint i = stretch.x; i < stretch.y; i++) mine += uint(buckets[parts[i].bucket].x > 0u);
    uint next = pass.first + sumBefore(mine);
    for (uint i = stretch.x; i < stretch.y; i++) {
        uvec2 bucket = buckets[parts[i].bucket];
        if (bucket.x == 0u) continue;
        Part part = parts[i];
        commands[next] = Command(part.indices, bucket.x, part.firstIndex, part.firstVertex, bucket.y);
        constants[2u * next] = part.constants[0];
        constants[2u * next + 1u] = part.constants[1];
        triangles += part.indices / 3u * bucket.x;
        next++;
    }
    if (lastThread()) counts[pass.first] = next - pass.first;
    atomicAdd(result.draws, mine);
    atomicAdd(result.triangles, triangles);
}
