package vt

import "github.com/farfield/farfield/shaders"

// A table is the CPU's copy of the page table, and the list of entries that the GPU's copy has yet to hear of.
//
// An entry holds only its own page, and the shader walks up to an ancestor when it finds none. Writing the ancestor
// into every entry below it would save that walk, but then one coarse page arriving would rewrite thousands.
type table struct {
	entries []uint32
	queued  []bool
	dirty   []int32
}

const slotsPerLayer = shaders.AtlasPages * shaders.AtlasPages

func newTable(levels int) table {
	n := levels * shaders.TableSide * shaders.TableSide
	return table{entries: make([]uint32, n), queued: make([]bool, n)}
}

// place returns where in the cache a slot lies, in pages.
func place(slot int) (x, y, layer int) {
	return slot % shaders.AtlasPages, slot % slotsPerLayer / shaders.AtlasPages, slot / slotsPerLayer
}

// encode makes the entry that virtual.glsl decodes.
func encode(p page, slot int) uint32 {
	x, y, layer := place(slot)
	return uint32(x | y<<4 | (layer+1)<<8 | p.x()/shaders.TableSide&255<<16 | p.z()/shaders.TableSide&255<<24)
}

// show points a page's entry at its slot, taking it over from any page a window away.
func (t *table) show(p page, slot int) { t.set(p.entry(), encode(p, slot)) }

// hide clears a page's entry, unless another page has taken it over.
func (t *table) hide(p page, slot int) {
	if t.entries[p.entry()] == encode(p, slot) {
		t.set(p.entry(), 0)
	}
}

func (t *table) set(entry int, value uint32) {
	if t.entries[entry] == value {
		return
	}
	t.entries[entry] = value
	if !t.queued[entry] {
		t.queued[entry] = true
		t.dirty = append(t.dirty, int32(entry))
	}
}

// flush hands each changed entry to write, and reports whether write took them all.
func (t *table) flush(write func(entry int, value uint32) bool) bool {
	for len(t.dirty) > 0 {
		entry := t.dirty[len(t.dirty)-1]
		if !write(int(entry), t.entries[entry]) {
			return false
		}
		t.queued[entry], t.dirty = false, t.dirty[:len(t.dirty)-1]
	}
	return true
}
