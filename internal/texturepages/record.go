package texturepages

import (
	"cmp"
	"slices"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/block"
	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/feature"
	"github.com/farfield/farfield/internal/glsl"
)

// maxEntries bounds the page tables that are open at once. It is enough for 96 textures of 16,384², or 1,638 of 4096².
const maxEntries = 1 << 21

// The words of the PageTables of shaders/materials/pages.glsl: the mip bias, two words for each texture, and then the entries.
const biasWord = 0

func headerWord(texture int) int { return 1 + 2*texture }

// A pageTable is that buffer, and the changes to it that the next frame will copy.
type pageTable struct {
	buffer  *gpu.Buffer
	starts  []int // by texture: its first entry, or 0
	changes []wordChange
	staging feature.FrameBuffer[uint32]
	copies  []gpu.BufferCopy
}

type wordChange struct {
	word, order int
	value       uint32
}

func entriesFor(textures []texture) (entries int) {
	for i := range textures {
		entries += textures[i].entries()
	}
	return min(entries, maxEntries)
}

// TableBytes is generous for the VRAM that Add takes for some more textures.
func TableBytes(textures []assets.Texture) (bytes int64) {
	for i := range textures {
		bytes += 3 * int64(textures[i].Paged.Pages())
	}
	if bytes == 0 {
		return 0
	}
	return bytes + 1<<20
}

// allocate makes the buffer afresh, and returns the range of its entries.
func (t *pageTable) allocate(b *feature.Builder, textures []texture) (first, last int) {
	first = 2 * headerWord(len(textures))
	last = first + entriesFor(textures)
	words := make([]uint32, last/2)
	for i, stored := range textures {
		words[headerWord(i)] = uint32(stored.Paged[0]|stored.Paged[1]<<16) | feature.Word(stored.Format == assets.BC3)*glsl.PagesHaveAlpha
	}
	t.buffer.Destroy()
	t.buffer, t.starts, t.changes = b.ConstantBuffer("texture page tables", gpu.Storage, block.Bytes(words)), make([]int, len(textures)), t.changes[:0]
	t.staging.Name = "texture page table changes"
	return first, last
}

func (t *pageTable) write(word int, value uint32) {
	t.changes = append(t.changes, wordChange{word, len(t.changes), value})
}

func (t *pageTable) setStart(texture, start int) {
	t.starts[texture] = start
	t.write(headerWord(texture)+1, uint32(start))
}

// RecordUpdates records the changes to the page tables. Every frame must call it, whether it draws or not. A nil cache has none.
func (c *Cache) RecordUpdates(commands *gpu.Commands) error {
	if c == nil || len(c.table.changes) == 0 {
		return nil
	}
	t := &c.table
	// Only a word's last change counts, and one call may not write it twice.
	slices.SortFunc(t.changes, func(a, b wordChange) int { return cmp.Or(a.word-b.word, b.order-a.order) })
	t.changes = slices.CompactFunc(t.changes, func(a, b wordChange) bool { return a.word == b.word })
	values, staged, err := t.staging.Next(c.ctx, len(t.changes))
	if err != nil {
		return err
	}
	t.copies = t.copies[:0]
	for i, change := range t.changes {
		values[i] = change.value
		if i > 0 && change.word == t.changes[i-1].word+1 {
			t.copies[len(t.copies)-1].Size += 4
		} else {
			t.copies = append(t.copies, gpu.BufferCopy{From: 4 * int64(i), To: 4 * int64(change.word), Size: 4})
		}
	}
	t.changes = t.changes[:0]
	commands.BeginLabel("texture page tables")
	commands.Barrier(gpu.StageDraw|gpu.StageCopy, gpu.StageCopy, t.buffer) // earlier frames' reads and writes, before these writes
	commands.CopyBuffer(t.buffer, staged, t.copies...)
	commands.Barrier(gpu.StageCopy, gpu.StageDraw, t.buffer) // these writes, before this frame's reads
	commands.EndLabel()
	return nil
}

// bindings are what the materials' shaders read the pages through.
type bindings struct {
	set     *gpu.Set
	sampler *gpu.Sampler
	none    *gpu.Image // stands in for an atlas that has no layers
}

func (s *bindings) open(b *feature.Builder) {
	s.sampler = b.Sampler(gpu.SamplerDesc{Name: "texture pages", Linear: true})
	s.none = b.Image(gpu.ImageDesc{Name: "no texture pages", Format: gpu.RGBA8, Width: 1, Height: 1, Layers: 1, Clear: true})
}

func (c *Cache) unbind() {
	if c.bindings.set != nil {
		c.ctx.Uploads.Destroy(c.bindings.set)
		c.bindings.set = nil
	}
}

// Set returns the descriptor set that shaders/materials/pages.glsl reads, for the frame that is being recorded. A nil cache has none.
func (c *Cache) Set() (set *gpu.Set, err error) {
	if c == nil {
		return nil, nil
	}
	s := &c.bindings
	if s.set == nil {
		list := []gpu.Binding{{Buffer: c.table.buffer}, {Buffer: c.feedback.result}}
		for f := range c.atlases {
			list = append(list, gpu.Binding{Image: cmp.Or(c.atlases[f].image, s.none), Sampler: s.sampler})
		}
		s.set, err = c.ctx.TexturePagesLayout.NewSet("texture pages", list...)
	}
	return s.set, err
}
