// Package terrain streams the ground's height tiles, and draws them as patches.
//
// Package lod has the algorithm that chooses the patches. This package connects it to the cache and to the GPU, and is the
// smallest example of a feature's three parts: see package feature.
package terrain

import (
	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/block"
	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/feature"
	"github.com/farfield/farfield/internal/vram"
	"github.com/farfield/farfield/lod"
	"github.com/farfield/farfield/streamer"
)

// Pool is the name of the tiles' memory in the device's account.
const Pool = "tiles"

// A Cache keeps the tiles' heights on the GPU, and the bounds that selection needs on the CPU. An item's id is block.ID of its
// address.
type Cache struct {
	feature.BufferCache[lod.Tile]
	ctx *feature.Context
}

// NewCache returns an empty cache.
func NewCache(ctx *feature.Context) *Cache {
	c := &Cache{ctx: ctx}
	c.Open(ctx, "tile", c, gpu.BufferPoolDesc{Name: Pool, Usage: gpu.Storage, Layout: ctx.StorageLayout})
	c.KeepEvicted()
	ctx.Streamer.Pin(c.Key(block.ID(c.root())))
	return c
}

// Share returns the cache's terms in the VRAM budget.
func (c *Cache) Share() vram.Share { return c.ShareOf(4) }

func (c *Cache) root() assets.Address {
	return assets.Address{Table: assets.Tiles, Level: c.ctx.World.Levels(assets.Tiles) - 1}
}

// RequestPinned asks for the coarsest tile, which covers the world, and reports whether it is resident. It fails if that tile
// is damaged.
func (c *Cache) RequestPinned() (done bool, err error) {
	key := c.Key(block.ID(c.root()))
	if entry, ok := c.ctx.Index.Locate(c.root(), feature.PinnedPriority); ok {
		c.ctx.Streamer.Want(key.Kind, block.TileItem(key.ID, entry.Block), feature.PinnedPriority)
	}
	return c.Has(key.ID), c.ctx.Streamer.Err(key)
}

// Decode implements streamer.Client.
func (c *Cache) Decode(it streamer.Item, stored, out []byte) error {
	return block.DecodeTile(c.ctx.World, it, stored, out, c.ctx.Uploads.Decoding())
}

// Integrate implements streamer.Client.
func (c *Cache) Integrate(it streamer.Item, data []byte, done int) streamer.Step {
	decoded := block.Tile(data)
	heights := block.Bytes(decoded.Heights[:])
	if block.Address(it.ID).Level < 0 {
		heights = block.FineTile(data).GPUBytes()
	}
	tile, step := c.uploadHeights(it.ID, heights, done)
	if step.Status == streamer.Finished {
		CopyBounds(&tile.Value, decoded)
	}
	return step
}

func (c *Cache) uploadHeights(id uint64, heights []byte, done int) (*feature.Buffered[lod.Tile], streamer.Step) {
	coded := assets.CodedHeights(heights)
	if coded == nil {
		return c.Upload(id, heights, done)
	}
	tile := c.Reserve(id, len(heights))
	if tile == nil {
		return nil, streamer.Step{Status: streamer.NoRoom}
	}
	return tile, feature.Inlined(c.ctx.Uploads.InlineHeights(tile.Buffer(), tile.Offset, coded))
}

// Activate implements streamer.Client. It also follows a tile's move to another slab, and its return from the victim cache.
func (c *Cache) Activate(id uint64) {
	tile := &c.Loading(id).Value
	tile.Value.Handle = uint64(tile.Slab)<<32 | uint64(tile.Offset/4)
	c.BufferCache.Activate(id)
}

// CopyBounds takes from a tile what selection needs to know of it.
func CopyBounds(to *lod.Tile, from *assets.Tile) {
	var patches [len(from.Patches)]lod.Bounds
	for i := range patches {
		patches[i] = lod.Bounds(from.Patches[i])
	}
	to.Set(&patches)
}

// Describe implements streamer.Client.
func (c *Cache) Describe(id uint64) string { return block.Address(id).String() }
