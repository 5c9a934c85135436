// The objects of cells, for the passes that make instances of them. pass.first is the cell of the first row of workgroups.
#include "models/cull.glsl"

// The buffer that is bound holds Full records, not Upright ones.
layout(constant_id = 1) const bool FULL = false;

// An object with a yaw and one scale. Nearly all cells have only these.
struct Upright {
    vec4 placement; // from its cell's corner; and its scale
    vec2 heading;   // sine and cosine of its yaw
    uint model;     // and its tint, in the top byte
    uint state;     // see State
};

// An object with any rotation and three scales, or one piece of an object's model.
struct Full {
    vec4 placement; // from its cell's corner; and its scale along x
    vec3 rotation;
    uint model;
    vec2 stretch;
    uint state;
    uint number; // of its object in its cell, and UNMARKED
};

const uint UNMARKED = 1u << 31; // a zone's marks do not apply to it

layout(set = 2, binding = 0) buffer Uprights { Upright uprights[]; };
layout(set = 2, binding = 0) buffer Fulls { Full fulls[]; };

// The state of an object whose model is stepped lasts from frame to frame while it is in view. 0 is out of view.
struct State { uint level, before, fade; }; // fade counts the frames for which the level before still shows

const uint DRAWN = 1u << 24; // so that no state in view is 0

// Where no proxy takes over, objects shrink away from this share of the reach on.
const float SHRINK_FROM = 0.9;

State unpackState(uint word) { return State(word & 255u, word >> 8 & 255u, word >> 16 & 255u); }

uint packState(State s) { return s.level | s.before << 8 | s.fade << 16 | DRAWN; }

uint loadState(uint at) { return FULL ? fulls[at].state : uprights[at].state; }

void storeState(uint at, uint state) {
    if (FULL) fulls[at].state = state;
    else uprights[at].state = state;
}

uint numberInCell(Cell cell, uint at) { return FULL ? fulls[at].number : at - cell.first; }

bool moves(Cell cell) { return FULL && (cell.looks & LOOKS_MOVING) != 0u; }

// An object of either layout, with its bounding sphere.
struct Placed {
    Instance instance; // whose looks are only its tint
    Model model;
    vec3 centre;
    float radius, scale; // the largest of its scales
};

Placed loadObject(Cell cell, uint at) {
    vec4 placement = FULL ? fulls[at].placement : uprights[at].placement;
    uint word = FULL ? fulls[at].model : uprights[at].model;
    Model m = models[word & 0xffffffu];
    vec4 shape = FULL ? vec4(0.0, 1.0, fulls[at].stretch) : vec4(uprights[at].heading, 1.0, 1.0);
    Instance instance = Instance(vec4(cell.corner + placement.xyz, placement.w), shape, FULL ? fulls[at].rotation : vec3(0.0), word >> 24,
        word & 0xffffffu, BY_ERROR, pass.first + gl_WorkGroupID.y << ID_OBJECT_BITS | at - cell.first, 0u);
    vec3 middle = vec3(0.0, m.middle * placement.w, 0.0);
    float radius = m.radius * placement.w, scale = placement.w;
    if (FULL) { // a piece may lie far from its model's origin, so the sphere is that of its bounds
        vec3 scales = placement.w * vec3(1.0, shape.zw);
        middle = rotate(0.5 * (m.low.xyz + m.high.xyz) * scales, instance.rotation);
        radius = 0.5 * length((m.high.xyz - m.low.xyz) * scales);
        scale = max(max(scales.y, scales.z), scale);
    }
    return Placed(instance, m, instance.placement.xyz + middle, radius, scale);
}

// Returns what the wind adds to a plant's rotation. The whole plant leans a little, which costs its vertices nothing and leaves its
// bounds true. Every period divides those after which daylight.nearby and daylight.seconds repeat.
vec3 sway(Placed o) {
    const float TURN = radians(360.0);
    if (!pass.sways || (o.model.flags & MODEL_PLANT) == 0u) return vec3(0.0);
    float own = float(o.instance.looks & 255u), time = daylight.seconds / float(WAVE_SECONDS);
    float gust = 0.6 + 0.4 * sin(TURN * fract(dot(o.centre.xz + daylight.nearby, vec2(12.0, -9.0) / 1024.0) - 90.0 * time));
    vec2 swing = sin(TURN * fract(vec2(200.0 + own, 330.0 + own) * time + own * vec2(0.618, 0.382)));
    // The top of a tall tree moves by about 12 cm, and that of a bush by 4.
    vec2 lean = gust * (vec2(0.8, -0.6) * swing.x + vec2(0.24, 0.32) * swing.y) * 0.2 / (8.0 + 2.0 * o.radius), yaw = o.instance.shape.xy;
    return 0.25 * vec3(lean.y * yaw.y - lean.x * yaw.x, 0.0, -lean.x * yaw.y - lean.y * yaw.x);
}

// The distance that is held against pass.reach: that of its centre, or for a large object of its nearer parts.
float distanceForReach(Placed o) { return length(o.centre) - max(o.radius - (1.0 - SHRINK_FROM) * pass.reach, 0.0); }

// Adds an instance, with the grid of its model's pages folded into its transform. Its root must be resident.
void addInstance(Instance instance, Model m) {
    vec4 grid = uintBitsToFloat(cache[4u * pages[m.firstPage].address]);
    placement = instance.placement;
    shape = instance.shape;
    rotation = instance.rotation;
    instance.placement = vec4(placePoint(grid.xyz), placement.w * grid.w);
    instance.allowed = floatBitsToUint(uintBitsToFloat(instance.allowed) / grid.w);
    uint at = append(0u, instances.length());
    if (at < instances.length()) instances[at] = instance;
}

// Adds an instance that is the box round a model.
void addBounds(Instance instance, Model m) {
    vec3 size = m.high.xyz - m.low.xyz;
    size = max(size, 1e-4 * length(size) + 1e-9);
    placement = instance.placement;
    shape = instance.shape;
    rotation = instance.rotation;
    instance.placement = vec4(placePoint(m.low.xyz), placement.w * size.x);
    instance.shape.zw *= size.yz / size.x;
    instance.level = BOUNDS;
    uint at = append(0u, instances.length());
    if (at < instances.length()) instances[at] = instance;
}
