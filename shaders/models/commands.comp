#version 460
// One thread writes the draws of one of pass.count runs. A draw is empty if its cluster's bucket is.
#include "models/cull.glsl"

// A Run is clusters that follow one another in a page, and have one material.
struct Run {
    uint address;      // of the page
    uint first, count; // records
    uint bucket, command; // of the first
    uint material;
    uint kind; // what is blended is drawn only once, after the second phase
};

layout(set = 2, binding = 0) readonly buffer Runs { Run runs[]; };

// Returns where a bucket's entries begin in the draw order.
uint allocate(uint bucket, uint count) {
    if (!pass.ordered) return atomicAdd(result.ordered, count);
    uint low = 0u, high = cutLength(); // the cut is sorted, and is that order
    while (low < high) {
        uint middle = (low + high) / 2u;
        if (cut[middle].x < bucket) low = middle + 1u;
        else high = middle;
    }
    return low;
}

// Gives a bucket its stretch of the draw order.
void begin(uint bucket, inout Bucket b) {
    b.first = allocate(bucket, b.count + b.deferred);
    b.next = pass.ordered ? b.first + b.count : b.first; // where scatter.comp leaves it
    buckets[bucket] = b;
}

void main() {
    if (gl_GlobalInvocationID.x == 0u && !pass.late) {
        measureLists();
        Bucket boxes = buckets[0];
        begin(0u, boxes);
        commands[0] = Command(BOX_INDICES, boxes.count, 0u, 0u, boxes.first);
    }
    if (gl_GlobalInvocationID.x >= pass.count) return;
    Run run = runs[gl_GlobalInvocationID.x];
    uint draws = 0u, triangles = 0u, clusters = 0u;
    for (uint i = 0u; i < run.count; i++) {
        uint bucket = run.bucket + i;
        Command command = Command(0u, 0u, 0u, 0u, 0u);
        if (buckets[bucket].count + buckets[bucket].deferred > 0u) {
            Bucket b = buckets[bucket];
            uint at = 4u * (run.address + 1u + run.first + i), word = 16u * run.address;
            uvec4 sphere = cache[at], geometry = cache[at + 3u];
            if (!pass.late) {
                b.material = run.material;
                b.vertices = word + (geometry.x & 0xffffu);
                b.format = geometry.w | (sphere.x * 31u + sphere.y * 17u + sphere.z + sphere.w) * 0x9e3779b1u & 0xff000000u;
                begin(bucket, b);
            }
            uint first = pass.late && (run.kind & KIND_BLEND) == 0u ? b.first + b.count : b.first, end = pass.late ? b.next : b.first + b.count;
            uint added = pass.late ? b.next - b.first - b.count : b.count;
            // The cache is the index buffer too. The first vertex tells the vertex shader which bucket it is in, as not every driver has gl_DrawID.
            if (end > first) command = Command(3u * (geometry.y >> 16), end - first, 2u * (word + (geometry.x >> 16)), bucket << VERTEX_BITS, first);
            draws += min(added, 1u);
            clusters += added;
            triangles += added * (geometry.y >> 16);
        }
        commands[run.command + i] = command;
    }
    if (draws == 0u) return;
    atomicAdd(result.draws, draws);
    atomicAdd(result.clusters, clusters);
    atomicAdd(result.triangles, triangles);
}
