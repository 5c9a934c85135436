#version 460
// One thread is one object, and one row of workgroups one cell.
#include "models/objects.glsl"

// In pixels. A smaller object is not drawn, and its mesh is asked for a little before it is.
const float SMALLEST_RADIUS = 1.25, WANTED_RADIUS = 0.9;
// Bounds an object's magnification when the camera is inside its sphere, in metres.
const float CLOSEST = 1.0;
// What a metre along the predicted path counts, against a metre to its side. Above 0, it has the largest mips asked
// for last, when the guess is best.
const float ALONG_PATH = 0.08;

Instance withDither(Instance instance, vec2 dither) {
    if (!pass.ids) instance.looks |= packUnorm4x8(vec4(0.0, 0.0, dither));
    return instance;
}

// The coarsest level of a stepped model whose error covers at most a pixel. One coarser than before is taken only with some slack, so
// that an object at a threshold does not flicker.
uint levelFor(Model m, float magnification, uint before) {
    uint level = m.levels - 1u;
    while (level > 0u && errors[m.firstError + level] * magnification > (level > before ? 1.0 - pass.slack : 1.0)) level--;
    return level;
}

// Adds the instance of a stepped model, or two while one level fades into another. They then share out the thresholds that the
// cell has, so each pixel shows just one of them. It returns the object's new state.
uint addLevels(Instance instance, Model m, float magnification, vec2 dither, uint was) {
    State s = unpackState(was);
    uint level = levelFor(m, magnification * pass.detail, was == 0u ? 255u : s.level);
    if (!pass.ids && level > 1u && errors[m.firstError + level - 1u] * magnification > 1.0) instance.looks |= LOOKS_TOO_COARSE;
    if (was == 0u || pass.ids || abs(int(level) - int(s.level)) > 1) {
        s = State(level, level, 0u); // it has only just come into view, or the camera has jumped
    } else if (s.fade > 0u) {
        s.fade--;
    } else if (level != s.level) {
        s = State(level, s.level, LEVEL_FADE - 1);
    }
    float border = mix(dither.y, dither.x, float(s.fade) / float(LEVEL_FADE));
    instance.level = s.level;
    addInstance(withDither(instance, vec2(dither.x, border)), m);
    instance.level = s.before;
    if (s.fade > 0u) addInstance(withDither(instance, vec2(border, dither.y)), m);
    return packState(s);
}

void main() {
    Cell cell = cells[pass.first + gl_WorkGroupID.y];
    if (gl_GlobalInvocationID.x >= cell.count) return;
    uint at = cell.first + gl_GlobalInvocationID.x;
    Placed o = loadObject(cell, at);
    uint model = o.instance.model, was = loadState(at);
    Model m = o.model;
    vec3 centre = o.centre;
    float radius = o.radius;

    // How large it could soon be, whichever way the camera turns.
    float along = clamp(dot(centre, pass.heading), 0.0, pass.travel), aside = distance(centre, along * pass.heading);
    if (radius * pass.focal > WANTED_RADIUS * aside) {
        uint soon = floatBitsToUint(pass.focal * o.scale / (max(aside - radius, CLOSEST) + along * ALONG_PATH));
        if (soon > result.demands[model].soon) atomicMax(result.demands[model].soon, soon);
    }

    // What the zone knows: 0 if the object is hidden.
    uint mark = 1u, number = numberInCell(cell, at);
    if (cell.looks >> 8 != 0u && number < UNMARKED) mark = marks[(cell.looks >> 8) - 1u + number / 8u] >> 4u * (number % 8u) & 15u;

    float range = length(centre);
    if (mark == 0u || cell.dither.x >= cell.dither.y || radius * pass.focal <= (pass.ids ? float(ID_SMALLEST) : SMALLEST_RADIUS) * range || !inFrustum(centre, radius)) {
        if (was != 0u) storeState(at, 0u);
        return;
    }
    // Where no proxy takes over, the world's objects shrink away, and count as missing. A moving one has no cell that could unload.
    float left = moves(cell) ? 1.0 : (pass.reach - distanceForReach(o)) / ((1.0 - SHRINK_FROM) * pass.reach);
    bool resident = pages[m.firstPage].bucket != 0u;
    if (!pass.ids && (left < 1.0 || !resident)) addBounds(o.instance, m);
    if (left <= 0.0) {
        storeState(at, 0u);
        return;
    }
    float perMetre = pass.focal / max(range - radius, CLOSEST);
    // Towards the edge of the picture, things are drawn larger than their distance says.
    float inCorner = sqrt(1.0 + frame.tanX * frame.tanX + frame.tanY * frame.tanY);
    float drawn = min(pass.focal / max(dot(centre, frame.forward) - radius, CLOSEST), perMetre * inCorner);
    atomicMax(result.demands[model].seen, floatBitsToUint(drawn * o.scale));
    atomicAdd(result.demands[model].pixels, uint(min(radius * radius * perMetre * perMetre, 32768.0)));
    if (!resident) return;

    Instance instance = o.instance;
    instance.rotation += sway(o);
    instance.placement.w *= clamp(left, 0.001, 1.0);
    instance.looks |= (cell.looks & LOOKS_MOVING - 1u) << 8;
    if (pass.ids) instance.looks = pass.first + gl_WorkGroupID.y + 1u << ID_OBJECT_BITS | number & ~UNMARKED;
    if (m.levels > 0u) storeState(at, addLevels(instance, m, perMetre * o.scale, cell.dither, was));
    else addInstance(withDither(instance, cell.dither), m);
}
