// What temporal anti-aliasing knows about the frame before. It needs frame.glsl.

layout(push_constant) uniform Before {
    // That camera's axes, with right and up divided by their tangents, and how far the camera has come since.
    vec3 right;   float samples; // that the history has had; 0 starts afresh
    vec3 up;      float still;   // 1 if nothing has changed, so that the history is to be trusted
    vec3 forward; float movers;  // 1 if the motion vectors have been drawn
    vec3 moved;
} before;

// Where a direction from that camera was in its picture, from 0 to 1, without the jitter.
vec2 placeBefore(vec3 direction) {
    return vec2(dot(direction, before.right), -dot(direction, before.up)) / max(dot(direction, before.forward), 1e-9) * 0.5 + 0.5;
}
