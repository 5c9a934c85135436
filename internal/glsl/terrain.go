package glsl

// PatchRow is what a terrain vertex's index grows by from one row to the next, whatever the size of its patch.
const PatchRow = 64

// PatchSkirt is added to the index of a vertex that hangs below all ground, under the one without it.
const PatchSkirt = PatchRow * PatchRow
