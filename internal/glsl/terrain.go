package glsl

// PatchRow is what a terrain vertex's index grows by from one row to the next, whatever the size of its patch.
const PatchRow = 64
