#version 460
// Takes the place of classify.comp for the shadow map. An object is one instance for each cascade that it touches.
#include "models/objects.glsl"

// In texels. A smaller object casts no shadow, and a mesh may be wrong by as much as the lookup keeps off a surface.
const float SMALLEST_CASTER = 1.5, CASTER_ERROR = 1.25;

void main() {
    Cell cell = cells[pass.first + gl_WorkGroupID.y];
    if (gl_GlobalInvocationID.x >= cell.count) return;
    Placed o = loadObject(cell, cell.first + gl_GlobalInvocationID.x);
    Model m = o.model;
    if (pages[m.firstPage].bucket == 0u) return;

    // Only the finest cascade could show the wind.
    vec3 still = o.instance.rotation, swaying = still + sway(o);
    for (uint left = pass.cascades; left != 0u; left &= left - 1u) {
        uint i = findLSB(left);
        vec4 cascade = daylight.cascades[i];
        if (o.radius < SMALLEST_CASTER * cascade.w || !inCascadeBox(o.centre, o.radius, cascade)) continue;
        // The cut follows from the cascade alone, so a shadow keeps its shape as the camera moves.
        float allowed = CASTER_ERROR * cascade.w / o.scale;
        if (m.levels > 0u) {
            uint level = m.levels - 1u;
            while (level > 0u && errors[m.firstError + level] > allowed) level--;
            o.instance.level = level;
        }
        o.instance.looks = i;
        o.instance.rotation = i == 0u ? swaying : still;
        o.instance.allowed = floatBitsToUint(allowed);
        addInstance(o.instance, m);
    }
}
