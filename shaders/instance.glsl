// One placed model, drawn by one of a group of indirect draws.
layout(location = 0) in vec4 placement; // position and scale
layout(location = 1) in vec2 heading;   // sine and cosine of the yaw
layout(location = 2) in vec4 looks;     // its tint, its cell's colour number, and the dither thresholds at which it shows

layout(set = 1, binding = 0) readonly buffer Constants { vec4 constants[]; };

vec3 turn(vec3 v) {
    return vec3(v.x * heading.y - v.z * heading.x, v.y, v.x * heading.x + v.z * heading.y);
}
