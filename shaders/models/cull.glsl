// What the passes that choose clusters share. They run in this order:
//
//   residents.comp  fills in the page table, if it has changed
//   classify.comp   culls each object, and makes instances of those in view; casters.comp does so for a shadow map
//   traverse.comp   descends each instance's hierarchy, one step in a dispatch, and lists the clusters of its cut
//   report.comp     finishes the list of the pages that were used or lacking
//   sort.comp       puts the list of clusters in a fixed order, if the frame must be exact
//   commands.comp   writes a draw for each resident cluster, with room for its instances in the draw order
//   scatter.comp    writes the draw order
//   plants.comp     lights the instances of plants
//
// Clusters that the last frame's depth pyramid hides are deferred. Once the others are drawn and the pyramid is made anew, there follow:
//
//   retest.comp     adds the deferred clusters that show after all to the draw order
//   commands.comp   writes their draws
#include "common/frame.glsl"
#include "common/daylight.glsl"
#include "models/placement.glsl"

layout(local_size_x = CULL_GROUP) in;

struct Model {
    vec4 low, high;       // its bounds
    float middle, radius; // of a sphere that holds it at any yaw, in metres at scale 1
    uint firstPage;       // in the page table
    uint flags;           // the MODEL constants
    uint firstError, levels; // none unless it is stepped
};

// A Cell is a run of objects in the buffer that is bound.
struct Cell {
    vec3 corner; // from the camera
    uint looks; // a colour and LOOKS_MOVING in the low byte; above it, 1 + its first word of marks, or 0 for none
    uint first, count;
    vec2 dither; // the thresholds at which it shows; none while its proxy stands in for it
};

// The objects are written anew in every frame, and belong to no cell of the world.
const uint LOOKS_MOVING = 1u << 6;

// An entry of the page table.
struct Page {
    uint address; // in the cache, in records
    uint bucket;  // of its first record; 0 if it is not resident
    uint need;    // the most pixels of error that there would be without it, as the bits of a float; 0 until it is reported
};

// The length of a list, and the arguments of a dispatch with a thread for each of its entries.
struct List { uint x, y, z, count; };

// What a model's instances need: how many pixels a metre covers in the most magnified, in view and soon, as the bits
// of a float, which order like integers; and roughly how many pixels those in view cover.
struct Demand { uint seen, soon, pixels; };

struct Command { uint indices, instances, firstIndex, firstVertex, firstInstance; };

layout(set = 1, binding = 0) readonly buffer Models { Model models[]; };
layout(set = 1, binding = 1) readonly buffer Errors { float errors[]; }; // of stepped models' levels, in metres
layout(set = 1, binding = 2) readonly buffer Cells { Cell cells[]; };
layout(set = 1, binding = 3) readonly buffer Marks { uint marks[]; }; // the zone's: see internal/pvs
layout(set = 1, binding = 4) buffer Pages { Page pages[]; };
layout(set = 1, binding = 5) buffer Result { // read back
    uint instances, entries; // the most that the view or the shadow map would have needed room for
    uint draws, triangles, clusters;
    uint reportCount;
    uint ordered, unused; // entries of the draw order that have been given out
    List lists[LISTS];    // the instances, the groups of each later step of the traversal, and at CUT_LIST the clusters
    uvec2 reports[MAX_PAGE_REPORTS]; // a page, and its need
    Demand demands[];
} result;

// The pages, which internal/cluster/page.go lays out. The header and each record are four of these.
layout(set = 3, binding = 0) readonly buffer Cache { uvec4 cache[]; };
layout(set = 3, binding = 1) buffer Instances { Instance instances[]; };
layout(set = 3, binding = 2) buffer Groups { uvec2 groups[]; }; // the steps of the traversal take turns with its halves
layout(set = 3, binding = 3) buffer Cut { uvec2 cut[]; };       // a bucket, and an entry of the draw order
layout(set = 3, binding = 4) buffer Buckets { Bucket buckets[]; };
layout(set = 3, binding = 5) writeonly buffer Order { uint order[]; };
layout(set = 3, binding = 6) writeonly buffer Commands { Command commands[]; };

layout(push_constant) uniform Pass {
    vec3 heading;  float travel; // the camera's predicted motion, in metres
    vec3 moved;    // the camera, since the depth pyramid was made
    float focal;
    float reach;   // at which objects have shrunk away, when no proxy takes over
    float slack;   // of a level's threshold
    float detail;  // divides the error that is allowed
    uint first, count; // see each pass
    bool shadows;  // it is for the shadow map
    bool ordered;  // the clusters are sorted
    bool defers;   // the first phase tests against the depth pyramid
    bool late;     // it is the second phase
    bool ids;      // an instance's looks are its id, and nothing fades
    bool sways;    // plants move in the wind
    bool fadesLate; // what fades is left to the second phase
    uint cascades; // a bit for each that is drawn
} pass;

// Returns the place of a new entry in a list. There is no room for it if that is not below the capacity.
uint append(uint list, uint capacity) {
    uint at = atomicAdd(result.lists[list].count, 1u);
    if (at < capacity && at % CULL_GROUP == 0u) {
        atomicAdd(result.lists[list].x, 1u);
        if (at == 0u) result.lists[list].y = result.lists[list].z = 1u;
    }
    return at;
}

uint cutLength() { return min(result.lists[CUT_LIST].count, uint(cut.length())); }

// Tells the CPU how long the lists would have been, so that it can make room.
void measureLists() {
    uint entries = result.lists[CUT_LIST].count;
    for (uint i = 1u; i < CUT_LIST; i++) entries = max(entries, result.lists[i].count * ENTRIES_PER_GROUP);
    result.instances = max(result.instances, result.lists[0].count);
    result.entries = max(result.entries, entries);
}

bool inFrustum(vec3 centre, float radius) {
    radius = bentRadius(centre, radius);
    centre = bend(centre);
    vec2 tangent = vec2(frame.tanX, frame.tanY);
    vec2 outside = abs(vec2(dot(centre, frame.right), dot(centre, frame.up))) - dot(centre, frame.forward) * tangent;
    return all(lessThanEqual(outside, radius * sqrt(1.0 + tangent * tangent)));
}

bool inCascadeBox(vec3 centre, float radius, vec4 cascade) {
    vec3 outside = abs(fromSun(centre) - cascade.xyz) - 0.5 * cascade.w * vec3(CASCADE_WIDTH, CASCADE_HEIGHT, CASCADE_DEPTH);
    return all(lessThanEqual(outside, vec3(radius)));
}
