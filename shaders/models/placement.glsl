// What the passes that choose clusters hand to those that draw them.

// An object in view. Its transform takes the grid space of its model's pages to metres from the camera. Upright objects have a yaw
// and one scale. The others have a scale for each axis and any rotation, which are applied first.
struct Instance {
    vec4 placement; // position, and scale along x
    vec4 shape;     // sine and cosine of the yaw; the scales along y and z, over that along x
    vec3 rotation;
    uint looks;     // four bytes: its tint, its cell's colour number, and the dither thresholds at which it shows
    uint model;
    uint level;     // the one to show of a stepped model, or else BY_ERROR or BOUNDS
    uint id;        // the same whichever thread comes first
    uint allowed;   // in a shadow map, the error that it may have, in grid space, as the bits of a float
};

// Each cluster of the instance is chosen by its own error. Or it is a unit cube, which stands for something that is missing.
const uint BY_ERROR = 255u, BOUNDS = 254u;

// This bit of the colour number says that the level is too coarse to be sharp.
const uint LOOKS_TOO_COARSE = 1u << 15;

bool fades(uint looks) { return looks >> 16 != 0xff00u; }

// Each resident cluster has a bucket, and is one draw with as many instances as show it. Bucket 0 is the cube.
struct Bucket {
    uint count, deferred; // its entries in the cut that are drawn at once, and those that wait for the second phase
    uint first, next;     // of its stretch of the draw order, which has room for both
    uint record;          // in the cache, if any is deferred
    uint material;
    uint vertices;    // their first word in the cache
    uint format;      // as in its record, and a colour number in the top byte
};

// An entry in the draw order is the number of an instance, and this bit if the cluster is too coarse there to be sharp.
const uint BLURRED = 1u << 31;

// In the cut, an entry has this bit if the last frame's depth pyramid hides it, or if it fades and the first phase cannot draw that.
const uint DEFERRED = 1u << 30;

// A vertex's index holds its bucket above this many bits.
const uint VERTEX_BITS = 9u;

// Rotates v by modified Rodrigues parameters: the axis, times the tangent of a quarter of the angle. They take three
// numbers where a quaternion takes four, and zero leaves v exactly as it is.
vec3 rotate(vec3 v, vec3 p) {
    float squared = dot(p, p);
    vec3 across = cross(p, v);
    return v + (8.0 * cross(p, across) + 4.0 * (1.0 - squared) * across) / ((1.0 + squared) * (1.0 + squared));
}

// The transform that the functions below apply. See Instance.
vec4 placement, shape;
vec3 rotation;

vec3 turn(vec3 v) {
    v = rotate(v, rotation);
    return vec3(v.x * shape.y - v.z * shape.x, v.y, v.x * shape.x + v.z * shape.y);
}

// Takes a point of the model to metres from the camera. It is precise, so that clusters of different materials meet exactly.
vec3 placePoint(vec3 p) {
    precise vec3 placed = turn(p * vec3(1.0, shape.zw)) * placement.w + placement.xyz;
    return placed;
}

float largestScale() { return placement.w * max(max(shape.z, shape.w), 1.0); }

// Takes a direction along the surface, such as a tangent. It does not keep its length.
vec3 placeDirection(vec3 d) { return turn(d * vec3(1.0, shape.zw)); }

// Undoes placePoint.
vec3 toModel(vec3 p) {
    p = (p - placement.xyz) / placement.w;
    return rotate(vec3(p.x * shape.y + p.z * shape.x, p.y, p.z * shape.y - p.x * shape.x), -rotation) / vec3(1.0, shape.zw);
}

// The normal keeps its length, which is less than 1 where it is the mean of many.
vec3 placeNormal(vec3 n) {
    vec3 stretched = n / vec3(1.0, shape.zw);
    return turn(stretched * sqrt((dot(n, n) + 1e-12) / (dot(stretched, stretched) + 1e-12)));
}
