#version 460
// The depth is all that this pass draws.

void main() {}
