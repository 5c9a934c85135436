// Fair-weather clouds: one layer above the highest peak, which the wind moves as the time of day passes.

layout(set = 0, binding = 6) uniform sampler2D cloudNoise;

const float CLOUD_EDGE = 0.665;

// at is in metres from the camera.
vec2 cloudCoordinates(vec2 at) { return at / CLOUD_PERIOD + daylight.cloudOffset; }

float cloudMass(vec2 uv) { return textureLod(cloudNoise, uv, 0.0).r - CLOUD_EDGE; }

// Billows of two sizes, the finer of which fades with distance.
float billows(vec2 uv, float fine) {
    uv = mat2(3.0, 1.0, -1.0, 3.0) * uv;
    return textureLod(cloudNoise, uv, 0.0).g - 0.5 + fine * (textureLod(cloudNoise, mat2(3.0, 2.0, -2.0, 3.0) * uv, 0.0).g - 0.5);
}

// The layer would show to be flat from near its own height, so it fades there.
float cloudsSeen() { return smoothstep(100.0, 900.0, daylight.cloudBase); }

// The share of the sun that reaches p. A low sun shines in beneath the clouds.
float cloudShadow(vec3 p) {
    float mass = cloudMass(cloudCoordinates(p.xz + SUN.xz * ((daylight.cloudBase - p.y) / max(SUN.y, 0.1))));
    return 1.0 - 0.7 * smoothstep(0.1, 0.35, SUN.y) * cloudsSeen() * smoothstep(0.02, 0.14, mass);
}

// The clouds that are seen from a point: their light, premultiplied by the share of the sky that they hide (a).
vec4 clouds(vec3 from, vec3 direction) {
    // The layer curves with the earth, and so comes down to the horizon.
    float above = max(daylight.cloudBase - from.y, 1.0), rise = max(direction.y, 0.0);
    float range = 2.0 * above / (rise + sqrt(rise * rise + 2.0 * above / (1000.0 * EARTH_RADIUS)));
    vec2 uv = cloudCoordinates(from.xz + direction.xz * range);
    float detail = 0.26 / (1.0 + range * range / 3e9), fine = 0.3 / (1.0 + range * range / 3e8);
    float mass = cloudMass(uv), here = mass + detail * billows(uv, fine), thickness = max(here, 0.0);

    // The sun's light has come through what lies towards it. From afar the near side of a cloud is its flank, which stands in
    // the light, and the far side its base. Two samples stand for both: the near one shapes the billows, and the far one the whole.
    vec2 apart = (SUN.xz * 300.0 - direction.xz * 260.0) / CLOUD_PERIOD;
    float near = cloudMass(uv + 0.3 * apart) + detail * billows(uv + 0.3 * apart, fine), far = max(cloudMass(uv + 2.0 * apart) + 0.03, 0.0);
    float depth = max(13.0 * (near - here) + 7.0 * far + 6.0 * thickness * (0.7 + 0.5 * SUN.y), 0.0), cosine = dot(direction, SUN);
    // Light that has been scattered once goes forwards, and makes a silver lining. The rest spreads evenly, and further.
    float lining = 0.09 / (1.07 - cosine) * exp(-14.0 * thickness - depth), slant = 0.3 + 0.7 * sqrt(max(SUN.y, 0.0));
    depth *= 1.0 + max(cosine, 0.0) * (1.0 - SUN.y); // against a low sun, the whole cloud stands in the way
    vec3 light = daylight.cloudLight * (slant * (1.05 * exp(-depth) + 0.2 / (1.0 + 0.6 * depth)) + lining);
    light += SKY_LIGHT * (0.25 + 0.25 * slant + 0.2 * exp(-6.0 * thickness));

    vec4 air = hazeAlong(direction, range);
    float cover = cloudsSeen() * smoothstep(0.0, 0.05, direction.y) * (1.0 - exp(-thickness * (1.5 + 110.0 * thickness)));
    return vec4(light * (1.0 - air.a) + air.rgb, 1.0) * cover;
}

vec3 cloudySky(vec3 from, vec3 direction) {
    vec4 cloud = clouds(from, direction);
    return clearSky(direction) * (1.0 - cloud.a) + cloud.rgb;
}
