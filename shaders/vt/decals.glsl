// Roads, paths and paving, worked out for each texel from their straight stretches, so their edges are crisp on any level.

// The markings of a road, in metres. The cooker paints the same into the baked levels: see internal/cook/stencil.go.
const float LINE_WIDTH = 0.15, EDGE_LINE = 0.35, DASH_LENGTH = 4.0, DASH_PERIOD = 12.0, MARKING_LIGHT = 0.6;

// Where a point lies against one stretch.
struct Touch {
    float outside; // metres; below 0 within it
    vec2 at;       // metres along its road, and across
    vec2 direction, outwards;
    float halfWidth;
    uint style;
};

const Touch UNTOUCHED = Touch(1e9, vec2(0.0), vec2(1.0, 0.0), vec2(0.0), 0.0, 0u);

Touch touch(Decal d, vec2 p) {
    vec2 side = vec2(-d.direction.y, d.direction.x), at = vec2(dot(p - d.from, d.direction), dot(p - d.from, side));
    vec2 off = vec2(at.x - clamp(at.x, 0.0, d.span), at.y);
    float distance = length(off);
    Touch t = Touch(distance - d.halfWidth, vec2(d.along + at.x, at.y < 0.0 ? -distance : distance), d.direction,
                    (off.x * d.direction + off.y * side) / max(distance, 1e-6), d.halfWidth, d.style);
    if ((d.style & uint(DECAL_SQUARE)) != 0u) {
        vec2 beyond = vec2(abs(at.x - 0.5 * d.span) - 0.5 * d.span, abs(at.y) - d.halfWidth);
        t.outside = max(beyond.x, beyond.y);
        t.at.y = at.y;
        t.outwards = beyond.x > beyond.y ? d.direction * sign(at.x - 0.5 * d.span) : side * sign(at.y);
    }
    return t;
}

int surfaceOf(Touch t) { return int(t.style >> 24 & 15u); }

int materialOf(Touch t) { return surfaceOf(t) == SURFACE_ROCK ? MATERIAL_ROCK : GROUND_MATERIALS + surfaceOf(t); }

struct Paint {
    vec4 colour;   // premultiplied
    float marked;  // the share of the texel that is under markings
    Touch top;     // the uppermost decal that has most of the texel, if any
    Touch nearest;
};

// fray is a noise from -1 to 1, for edges that no machine has made.
void lay(inout Paint paint, Touch t, float texel, float fray) {
    float outside = t.outside + fray * (surfaceOf(t) == SURFACE_PATH ? 0.3 : surfaceOf(t) < SURFACE_PATH ? 0.035 : 0.0);
    if (surfaceOf(t) == SURFACE_ROCK) outside += max(0.3 + fray, 0.0) * min(0.4 * t.halfWidth, 3.0); // plants reach into a cut
    float cover = stripe(outside + t.halfWidth, t.halfWidth, texel), marked = 0.0;
    if (surfaceOf(t) == SURFACE_ROAD) {
        float dash = stripe(abs(mod(t.at.x + 0.5 * (DASH_PERIOD - DASH_LENGTH), DASH_PERIOD) - 0.5 * DASH_PERIOD), 0.5 * DASH_LENGTH, texel);
        marked = stripe(abs(t.outside + EDGE_LINE), 0.5 * LINE_WIDTH, texel) + dash * stripe(abs(t.at.y), 0.5 * LINE_WIDTH, texel);
    }
    paint.colour = mix(paint.colour, vec4(toLight(unpackUnorm4x8(t.style).rgb), 1.0), cover);
    paint.marked = paint.marked * (1.0 - cover) + min(marked, cover);
    if (cover > 0.5) paint.top = t;
    if (t.outside < paint.nearest.outside) paint.nearest = t;
}

// The stretches of a road overlap at every bend, so only the nearest of them is painted.
Paint paintDecals(Job job, vec2 p, float texel, float fray) {
    Paint paint = Paint(vec4(0.0), 0.0, UNTOUCHED, UNTOUCHED);
    for (int i = job.decals; i < job.decalsEnd;) {
        Touch road = UNTOUCHED;
        do {
            Touch t = touch(decals[i], p);
            if (t.outside < road.outside) road = t;
        } while (++i < job.decalsEnd && (decals[i].style & uint(DECAL_JOINED)) != 0u);
        lay(paint, road, texel, fray);
    }
    return paint;
}
