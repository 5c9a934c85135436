#version 460
layout(constant_id = 1) const uint MARK = 0;
layout(push_constant) uniform Push { uint value; } push;

layout(location = 0) flat in vec4 tint;
layout(location = 0) out vec4 colour;
layout(location = 1) out uvec4 note;

void main() {
    colour = tint;
    note = uvec4(MARK, push.value, 0, 0);
}
