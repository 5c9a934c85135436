// The windows of a wall in a proxy. Its colour is the mean of its texture, and here it gets back the strongest wave of that, for as long as
// pixels can show one. So a building keeps its storeys when it gives way to its stand-in, and a town its lamps. It needs grove.glsl.

const float BAY_METRES = 3.0, LIT_SHARE = 0.25;
const vec3 MEAN_LAMP_LIGHT = vec3(0.060, 0.036, 0.015);

// wall is its direction in x and z; 1 for single windows or 2 for bands of them; and the bays that share a lamp, along each side.
Shaded withWindows(Shaded shaded, vec4 wall, vec3 inBlock) {
    vec2 bay = vec2(dot(inBlock.xz, wall.xy), inBlock.y) / BAY_METRES;
    vec2 wave = -cos(radians(360.0) * fract(bay)) * clamp(2.2 - 4.0 * fwidth(bay), 0.0, 1.0);
    float window = (1.0 + wave.y) * (wall.z == 2.0 ? 1.0 : 1.0 + wave.x); // 1 on average
    shaded.light *= 1.0 + (1.0 - window) * (wall.z == 2.0 ? 0.4 : 0.18);

    float chance = float(hashOfSlot(ivec2(floor(bay / wall.w)), 0u) >> 24) / 256.0;
    if (chance < LIT_SHARE) shaded.light += MEAN_LAMP_LIGHT * (daylight.night * window * (0.5 + chance / LIT_SHARE) / LIT_SHARE);
    return shaded;
}
