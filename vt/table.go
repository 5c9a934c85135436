package vt

import "github.com/farfield/farfield/internal/glsl"

// A table is the CPU's copy of the page table, and the list of entries that the GPU's copy has yet to hear of.
//
// An entry holds only its own page, and the shader walks up to an ancestor when it finds none. Writing the ancestor
// into every entry below it would save that walk, but then one coarse page arriving would rewrite thousands.
type table struct {
	entries []uint32
	queued  []bool
	dirty   []int32
	anchor  [2]int32 // a page of level 0 near the windows' centre
}

const (
	slotsPerLayer = glsl.AtlasPages * glsl.AtlasPages

	tagMask = 1<<glsl.TagBits - 1
	// reach is how far from the anchor a page may be and have an entry, and the centre may stray from it. Together they
	// are well short of the distance at which tags repeat.
	reach = glsl.TableSide << glsl.TagBits / 4
)

func newTable(levels int) table {
	n := levels * glsl.TableSide * glsl.TableSide
	return table{entries: make([]uint32, n), queued: make([]bool, n), dirty: make([]int32, 0, 4096)}
}

// place returns where in the cache a slot lies, in pages.
func place(slot int32) (x, y, layer int) {
	return int(slot % glsl.AtlasPages), int(slot % slotsPerLayer / glsl.AtlasPages), int(slot / slotsPerLayer)
}

// encode makes the entry that virtual.glsl decodes.
func encode(p page, slot int32, veil uint8) uint32 {
	x, y, layer := place(slot)
	tag := p.x()/glsl.TableSide&tagMask | p.z()/glsl.TableSide&tagMask<<glsl.TagBits
	return uint32(x|y<<4|(layer+1)<<8|tag<<18) | uint32(veil)<<16
}

// slot returns the slot that a page's entry points at, or none. It may hold a page that is whole windows away.
func (t *table) slot(p page) int32 {
	entry := int32(t.entries[p.entry()] & 0xffff)
	if entry == 0 {
		return none
	}
	return (entry>>8-1)*slotsPerLayer + entry>>4&15*glsl.AtlasPages + entry&15
}

func (t *table) reaches(p page) bool {
	dx, dz := p.x()-int(t.anchor[0]>>p.level()), p.z()-int(t.anchor[1]>>p.level())
	return max(dx, -dx, dz, -dz) <= reach
}

// show points a page's entry at its slot, taking it over from any page a window away.
func (t *table) show(p page, slot int32, veil uint8) {
	if t.reaches(p) {
		t.set(p.entry(), encode(p, slot, veil))
	}
}

// hide clears a page's entry, unless another page has taken it over.
func (t *table) hide(p page, slot int32) {
	if t.slot(p) == slot {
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

// flush hands each changed entry to write, for as long as write takes them.
func (t *table) flush(write func(entry int, value uint32) bool) {
	for len(t.dirty) > 0 {
		entry := t.dirty[len(t.dirty)-1]
		if !write(int(entry), t.entries[entry]) {
			return
		}
		t.queued[entry], t.dirty = false, t.dirty[:len(t.dirty)-1]
	}
}
