#version 460
// Writes the colour of one layer's mip.
layout(set = 0, binding = 0) buffer Result { vec4 colours[]; };
layout(set = 1, binding = 0) uniform sampler2DArray layers;
layout(push_constant) uniform Push { int slot, layer, mip; } push;

void main() {
    colours[push.slot] = textureLod(layers, vec3(0.5, 0.5, push.layer), float(push.mip));
}
