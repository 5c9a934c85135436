package vt

import "github.com/farfield/farfield/gpu"

// Table returns the page table on the GPU.
func (t *Texture) Table() *gpu.Image { return t.table }
