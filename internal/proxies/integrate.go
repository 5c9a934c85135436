package proxies

import (
	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/block"
	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/feature"
	"github.com/farfield/farfield/internal/proxy"
	"github.com/farfield/farfield/internal/vram"
	"github.com/farfield/farfield/scene"
	"github.com/farfield/farfield/streamer"
)

// Pool is the name of the proxies' memory in the device's account, where they count as meshes.
const Pool = "meshes"

// A Cache keeps proxies on the GPU. The file has a list of stand-ins, which a worker turns into a mesh with the scene's changes
// in it. After a further change the proxy is a new item, and the old one stays until that has arrived.
type Cache struct {
	feature.BufferCache[proxy.Header]
	ctx     *feature.Context
	scene   *scene.Scene
	builder *proxy.Builder
	layout  *gpu.SetLayout // of a slab

	impostors     impostors
	modelsChanged bool // in the last Reload
}

// NewCache returns an empty cache.
func NewCache(b *feature.Builder, cells *scene.Scene) *Cache {
	c := &Cache{ctx: b.Context, scene: cells, builder: proxy.NewBuilder(b.World), layout: b.Layout("stand-ins", gpu.TexelBuffer)}
	c.Open(b.Context, "proxy", c, gpu.BufferPoolDesc{Name: Pool, Usage: gpu.Texels | gpu.Indices, Align: proxy.GroveBytes, Layout: c.layout})
	c.KeepEvicted()
	c.impostors.open(b)
	return c
}

// Share returns the cache's terms in the VRAM budget.
func (c *Cache) Share() vram.Share { return c.ShareOf(5) }

// RequestPinned asks for the impostors, and reports whether each block of them has arrived or failed.
func (c *Cache) RequestPinned() (done bool) { return c.impostors.Request() }

// HasUnchanged reports whether a proxy is in VRAM as the world file has it.
func (c *Cache) HasUnchanged(a assets.Address) bool { return c.Stored(idOf(a, 0)) }

const (
	// A proxy's id is, from the lowest bit: x, z, level + 1, and the version of the scene's changes. No id is 0.
	placeBits    = 15 // enough for assets.MaxCells
	versionShift = 2*placeBits + 5
)

func idOf(a assets.Address, version uint32) uint64 {
	return uint64(version)<<versionShift | uint64(a.Level+1)<<(2*placeBits) | uint64(a.Z)<<placeBits | uint64(a.X)
}

func splitID(id uint64) (a assets.Address, changed bool) {
	const mask = 1<<placeBits - 1
	a = assets.Address{Table: assets.Proxies, Level: int(id>>(2*placeBits)&31) - 1, X: int(id & mask), Z: int(id >> placeBits & mask)}
	return a, id>>versionShift != 0
}

func itemOf(builder *proxy.Builder, id uint64, b assets.Block) streamer.Item {
	_, changed := splitID(id)
	it := block.Item(id, b)
	it.Decoded += uint32(builder.Bound(int(it.Size), changed))
	return it
}

// Decode implements streamer.Client.
func (c *Cache) Decode(it streamer.Item, stored, out []byte) error {
	raw, err := block.Unpack(it, stored, out)
	if err != nil {
		return err
	}
	var changes []proxy.Change
	a, changed := splitID(it.ID)
	if changed {
		if changes, err = c.changesIn(a); err != nil {
			return err
		}
	}
	return c.builder.Build(out[:it.Decoded-it.Size], a, raw, changes)
}

func (c *Cache) changesIn(a assets.Address) (changes []proxy.Change, err error) {
	err = c.scene.Changes(a.Level, a.X, a.Z, func(x, z int, o assets.Object, removed bool) {
		changes = append(changes, proxy.Change{CellX: x, CellZ: z, Object: o, Removed: removed})
	})
	return changes, err
}

// Integrate implements streamer.Client.
func (c *Cache) Integrate(it streamer.Item, data []byte, done int) streamer.Step {
	header, mesh := proxy.Open(data)
	if len(mesh) == 0 {
		mesh = data[:4] // a proxy whose objects have all been removed still needs an entry, to count as resident
	}
	item, step := c.Upload(it.ID, mesh, done)
	if item != nil {
		item.Value = *header
	} else if c.ErrorScale() > 2 {
		c.MarkUnavailable(it.ID) // lowering the detail has not made room for it
	}
	return step
}

// Describe implements streamer.Client.
func (c *Cache) Describe(id uint64) string {
	a, _ := splitID(id)
	return a.String()
}
