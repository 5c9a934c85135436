// One placed model.
layout(location = 0) in vec4 placement; // position and scale
layout(location = 1) in vec4 heading;   // sine and cosine of the yaw; then its tint, and its cell's colour number

vec3 turn(vec3 v) {
    return vec3(v.x * heading.y - v.z * heading.x, v.y, v.x * heading.x + v.z * heading.y);
}

vec3 placed(vec3 v) {
    return turn(v) * placement.w + placement.xyz;
}
