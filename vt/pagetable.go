package vt

import "github.com/farfield/farfield/internal/glsl"

// A pageTable is the CPU's copy of the page table, and the list of entries that have yet to be uploaded.
//
// An entry describes only its own page, and the shader walks up to an ancestor when it finds none. Writing the ancestor
// into every entry below it would save that walk, but then the arrival of one coarse page would rewrite thousands.
type pageTable struct {
	levels
	entries []uint32
	changes []tableChange
	indexOf []int32  // by entry, an index into changes; valid only where that change has the same entry
	anchor  [2]int32 // a page of the bottom level near the centre of the windows
}

const (
	slotsPerLayer = glsl.AtlasPages * glsl.AtlasPages

	tagMask = 1<<glsl.TagBits - 1
	// anchorRange is how many pages from the anchor a page may be and still have an entry, and how far the centre may
	// stray from the anchor. Together the two are well short of the distance at which tags repeat.
	anchorRange = glsl.TableSide << glsl.TagBits / 4
)

func newPageTable(l levels) pageTable {
	return pageTable{levels: l, entries: make([]uint32, l.entryCount()), indexOf: make([]int32, l.entryCount()), changes: make([]tableChange, 0, 4096)}
}

// slotPosition returns where a slot lies in the cache's images, in pages.
func slotPosition(slot int32) (x, y, layer int) {
	return int(slot % glsl.AtlasPages), int(slot % slotsPerLayer / glsl.AtlasPages), int(slot / slotsPerLayer)
}

// encodeEntry makes the entry that pages.glsl decodes.
func encodeEntry(p page, slot int32, fadeSteps uint8) uint32 {
	x, y, layer := slotPosition(slot)
	tag := p.x()/glsl.TableSide&tagMask | p.z()/glsl.TableSide&tagMask<<glsl.TagBits
	return uint32(x|y<<4|(layer+1)<<8|tag<<18) | uint32(fadeSteps)<<16
}

// slot returns the slot that a page's entry points at, or none. That slot may hold a page that is whole windows away.
func (t *pageTable) slot(p page) int32 {
	entry := int32(t.entries[t.entry(p)] & 0xffff)
	if entry == 0 {
		return none
	}
	return (entry>>8-1)*slotsPerLayer + entry>>4&15*glsl.AtlasPages + entry&15
}

func (t *pageTable) inRange(p page) bool {
	layer := t.layer(p.level())
	dx, dz := p.x()-int(t.anchor[0]>>layer), p.z()-int(t.anchor[1]>>layer)
	return max(dx, -dx, dz, -dz) <= anchorRange
}

// mapPage points a page's entry at its slot, and so takes the entry from any page that is a window away.
func (t *pageTable) mapPage(p page, slot int32, fadeSteps uint8) {
	if t.inRange(p) {
		t.set(t.entry(p), encodeEntry(p, slot, fadeSteps))
	}
}

// unmapPage clears a page's entry, unless another page has taken it.
func (t *pageTable) unmapPage(p page, slot int32) {
	if t.slot(p) == slot {
		t.set(t.entry(p), 0)
	}
}

func (t *pageTable) set(entry int, value uint32) {
	if t.entries[entry] == value {
		return
	}
	t.entries[entry] = value
	if i := int(t.indexOf[entry]); i < len(t.changes) && int(t.changes[i].entry) == entry {
		t.changes[i].value = value
		return
	}
	t.indexOf[entry] = int32(len(t.changes))
	t.changes = append(t.changes, tableChange{uint32(entry), value})
}

// A tableChange is an entry's number and its new value, as shaders/vt/table.comp reads them.
type tableChange struct{ entry, value uint32 }

// takeChanges writes as many changed entries as fit into a list, which it never reads, and returns how many that was.
func (t *pageTable) takeChanges(to []tableChange) int {
	kept := max(len(t.changes)-len(to), 0)
	taken := copy(to, t.changes[kept:])
	t.changes = t.changes[:kept]
	return taken
}
