// A grove is the plants of one bin of a proxy: see Grove in internal/proxy. Its quad is divided into slots as large as one plant's
// card, or as a pixel, and each slot shows a plant or none, by chance.
//
// Plants that stand at random leave open a share of exp(-depth) of what is behind them, where depth is how many cover a point on
// average. Each slot is given that cover. Depths add up where quads overlap, so the groves of a forest, whose densities fall off
// smoothly towards their rims, join without a seam.

// Of a grove's disc, as a share of the side of its square. At this radius the discs of a regular grid add up most evenly.
const float GROVE_RADIUS = 0.85;

// What the fragment shader needs, in slots.
struct Grove {
    vec2 radii;  // of the ellipse that holds its plants' middles
    float depth; // at its middle
    float fill;  // the share of a card that a plant covers
};

uint hashOfSlot(ivec2 slot, uint seed) {
    uint h = (uint(slot.x) * 0x9e3779b1u ^ uint(slot.y) * 0x85ebca77u) + seed;
    h = (h ^ h >> 15) * 0x2c1b3c6du;
    return (h ^ h >> 13) * 0x297a2d39u;
}

struct Slot {
    vec2 within;  // the plant's card, from 0 to 1
    float cover;  // the share of the slot that should be hidden
    vec2 random;
};

// at is in slots from the grove's middle, upwards.
Slot slotAt(Grove g, vec2 at, uint seed) {
    // Each column is shifted by chance, so that there are no rows. From low down the ellipse is flatter than a slot, and the plants
    // must still stand within it.
    vec2 play = min(2.0 * g.radii, 1.0), shift;
    ivec2 slot;
    shift.x = (float(seed >> 8 & 255u) / 255.0 - 0.5) * play.x;
    slot.x = int(floor(at.x - shift.x + 0.5));
    shift.y = (float(hashOfSlot(ivec2(slot.x, 9999), seed) >> 16) / 65535.0 - 0.5) * play.y;
    slot.y = int(floor(at.y - shift.y + 0.5));
    vec2 middle = vec2(slot) + shift, outward = middle / g.radii;
    uint h = hashOfSlot(slot, seed);
    return Slot((at - middle) * vec2(1.0, -1.0) + 0.5, 1.0 - exp(-g.depth * max(1.0 - dot(outward, outward), 0.0)), vec2(h >> 20, h >> 12 & 255u) / vec2(4096.0, 255.0));
}

// A slot first gets its plant. If that is not enough cover, the gaps round it close too, from below, as with the plants behind it.
bool slotShows(Grove g, Slot s, bool onPlant) {
    // The sum of two even shares gathers in the middle, and smoothstep spreads it evenly again.
    float turn = smoothstep(0.0, 1.0, 0.6 * s.random.x + 0.4 - 0.4 * s.within.y);
    return s.cover > (onPlant ? s.random.x * g.fill : mix(g.fill, 1.0, turn));
}

// Returns the factor by which plants that do not stand at random seem more or fewer. See Grove.Crowding.
float seemingPlants(float depth, float crowding) {
    // More than this would hide no more ground, and only spread a forest beyond its edge.
    const float DEEPEST = 4.0;
    crowding = max(crowding, 0.01);
    return -log(max(1.0 - (1.0 - exp(-crowding * depth)) / crowding, exp(-DEEPEST))) / depth;
}
