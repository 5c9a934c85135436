#version 460
// One step of the traversal that internal/cluster/cut.go is the reference for; pass.first says which. One thread looks at the records
// of one group. In step 0 that is the coarsest group of an instance.
//
// A cluster that is too coarse gives way to the finer group that it links to, if that is resident. All the clusters that link to one
// group decide alike, so the cut has no cracks, and one of them queues the group for the next step.
#include "models/cull.glsl"
#include "common/pyramid.glsl"

const uint OWNER = 1u << 31; // of a link
const uint INSTANCE_BITS = 22u, RECORD_BITS = 10u, RECORD_MASK = (1u << RECORD_BITS) - 1u;

struct Group { uint page, first, count; }; // the page's number within its model

// Of the thread's instance.
uint number, level, cascade;
float allowed;
bool late; // it waits for the second phase, whatever hides it
Model model;
vec3 eye;          // in grid space
float gridMetres;  // the most that a step of the grid is long
float errorPixels; // that an error of one step covers at a distance of one step

bool shows(vec4 sphere) {
    vec3 centre = placePoint(sphere.xyz);
    return pass.shadows ? inCascadeBox(centre, sphere.w * gridMetres, daylight.cascades[cascade]) : inFrustum(centre, sphere.w * gridMetres);
}

bool facesAway(vec4 sphere, uint packedCone) {
    vec4 cone = unpackSnorm4x8(packedCone);
    vec3 away = sphere.xyz - eye;
    return !pass.shadows && (model.flags & MODEL_ONE_SIDED) != 0u && dot(away, cone.xyz) > cone.w * length(away) + sphere.w;
}

// Notes that the view uses a page or lacks it. The first thread to do so lists it.
void report(uint page, float pixels) {
    uint need = floatBitsToUint(max(pixels, 1e-6));
    if (pass.shadows || pages[page].need >= need || atomicMax(pages[page].need, need) != 0u) return;
    uint at = atomicAdd(result.reportCount, 1u);
    if (at < MAX_PAGE_REPORTS) result.reports[at].x = page;
    else atomicExchange(pages[page].need, 0u);
}

void queue(Group group) {
    uint capacity = uint(groups.length()) / 2u, step = pass.first + 1u, at = append(step, capacity);
    if (at < capacity) groups[step % 2u * capacity + at] = uvec2(group.count << INSTANCE_BITS | number, group.page << RECORD_BITS | group.first);
}

void addToCut(uint bucket, uint flags) {
    uint at = append(CUT_LIST, cut.length());
    if (at >= cut.length()) return;
    cut[at] = uvec2(bucket, number | flags);
    if ((flags & DEFERRED) == 0u) atomicAdd(buckets[bucket].count, 1u);
    else atomicAdd(buckets[bucket].deferred, 1u);
}

// Visits a group's records. All of a stepped model's level gives way together, so the thread can go on to the next level by itself:
// it then changes the group, and returns true.
bool visit(inout Group group) {
    uint address = pages[model.firstPage + group.page].address, firstBucket = pages[model.firstPage + group.page].bucket;
    uint end = min(group.first + group.count, cache[4u * address + 2u].x);
    for (uint i = group.first; i < end; i++) {
        uint at = 4u * (address + 1u + i);
        uvec4 link = cache[at + 2u], geometry = cache[at + 3u];
        Group finer = Group(link.y, min(link.z & 0xffffu, RECORD_MASK), min(link.z >> 16 & 0x7fffu, RECORD_MASK));
        bool blurred = false, drawn = geometry.y >> 16 != 0u;
        if (finer.count > 0u) {
            vec4 bounds = uintBitsToFloat(cache[at + 1u]);
            float error = uintBitsToFloat(link.x), pixels = error * errorPixels / max(distance(bounds.xyz, eye) - bounds.w, 1.0);
            bool tooCoarse;
            if (level == BY_ERROR) {
                tooCoarse = pass.shadows ? error > WORST_OVER_P95 * allowed : pixels * pass.detail > WORST_OVER_P95;
                blurred = pixels > SHARP_PIXELS * WORST_OVER_P95;
            } else {
                uint own = geometry.w >> 16 & 255u;
                tooCoarse = own > level;
                blurred = own > level + 1u || own == model.levels; // which is a stand-in
            }
            if (tooCoarse || !drawn) {
                bool resident = pages[model.firstPage + finer.page].bucket != 0u, whole = level != BY_ERROR && drawn;
                bool follows = whole ? i == group.first : (link.z & OWNER) != 0u && shows(bounds);
                if (follows && drawn && finer.page != 0u) report(model.firstPage + finer.page, pixels);
                if (resident && whole) {
                    group = finer;
                    return true;
                }
                if (resident && follows) queue(finer);
                drawn = drawn && !resident;
            }
        }
        if (drawn) {
            vec4 sphere = uintBitsToFloat(cache[at]);
            if (!shows(sphere) || facesAway(sphere, link.w)) continue;
            bool deferred = late || pass.defers && occluded(placePoint(sphere.xyz) + pass.moved, sphere.w * gridMetres);
            if (deferred) buckets[firstBucket + i].record = at;
            addToCut(firstBucket + i, (blurred ? BLURRED : 0u) | (deferred ? DEFERRED : 0u));
        }
    }
    return false;
}

void main() {
    uint step = pass.first, capacity = step == 0u ? uint(instances.length()) : uint(groups.length()) / 2u;
    number = gl_GlobalInvocationID.x;
    if (number >= min(result.lists[step].count, capacity)) return;
    Group group = Group(0u, 0u, 0u);
    if (step > 0u) {
        uvec2 entry = groups[step % 2u * capacity + number];
        number = entry.x & (1u << INSTANCE_BITS) - 1u;
        group = Group(entry.y >> RECORD_BITS, entry.y & RECORD_MASK, entry.x >> INSTANCE_BITS);
    }
    Instance instance = instances[number];
    if (instance.level == BOUNDS) {
        addToCut(0u, 0u);
        return;
    }
    placement = instance.placement;
    shape = instance.shape;
    rotation = instance.rotation;
    level = instance.level;
    cascade = pass.shadows ? instance.looks : 0u;
    allowed = uintBitsToFloat(instance.allowed);
    late = pass.fadesLate && fades(instance.looks);
    model = models[instance.model];
    eye = toModel(vec3(0.0));
    gridMetres = largestScale();
    errorPixels = pass.focal * max(max(shape.z, shape.w), 1.0) / min(min(shape.z, shape.w), 1.0);

    if (step == 0u) group.count = cache[4u * pages[model.firstPage].address + 2u].y;
    for (uint depth = 0u; depth < MAX_CLUSTER_DEPTH && visit(group); depth++) {}
}
