package render

import (
	"fmt"
	"math"
	"slices"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/glsl"
	"github.com/farfield/farfield/lod"
	"github.com/farfield/farfield/scene"
	"github.com/farfield/farfield/streamer"
)

// A Finding is one streamed thing that a pixel of the last frame depends on.
type Finding struct {
	// Key and Name are of the item that the pixel waits for next, or else of the one that it shows.
	Key  streamer.Key
	Name string
	// Block is its address, if the index locates it.
	Block *assets.Address
	// Levels are the level wanted and the level shown, if it has levels. Lower is finer.
	Levels *[2]int
	// Unasked says why it has not been asked for, should that be so.
	Unasked string
}

// TileAt explains the terrain at a point.
func (r *Renderer) TileAt(x, z float64) (Finding, bool) {
	t, w := &r.terrain.tiles, r.o.World
	x, z = min(max(x/w.Spacing[0], 0), float64(w.Samples[0])-1.001), min(max(z/w.Spacing[1], 0), float64(w.Samples[1])-1.001)
	for _, p := range r.terrain.cut.Patches {
		if side := math.Ldexp(float64(r.terrain.cut.Quads), int(p.Level)); int32(x/side) != p.X || int32(z/side) != p.Z {
			continue
		}
		// The errors further down are in tiles that have not come. Each level about halves it.
		shown := int(p.Level)
		wanted := max(shown-int(math.Ceil(math.Log2(float64(max(p.Error*t.relaxed, 1))))), lod.FinestLevel)
		level := max(shown-min(shown-wanted, 1), 0)
		a := assets.Address{Table: assets.Tiles, Level: level, X: int(x) / assets.TileQuads >> level, Z: int(z) / assets.TileQuads >> level}
		f := Finding{Key: t.key(a), Name: a.String(), Block: &a, Levels: &[2]int{wanted, shown}}
		if t.relaxed > 1 {
			f.Unasked = fmt.Sprintf("the VRAM budget, for which the terrain's error is raised %.1f times", t.relaxed)
		}
		return f, true
	}
	return Finding{}, false
}

// MipOf explains the texture of an object's pixel.
func (r *Renderer) MipOf(n Note) Finding {
	t, i := &r.textures, int(n[0])|int(n[1])<<8
	wanted, shown := int(n[2]-glsl.NoteObject), t.top(i)-t.all[i].shown()
	f := Finding{Levels: &[2]int{wanted, max(wanted, shown)}}
	class := t.top(i) - max(wanted, shown-1)
	if class <= 0 {
		f.Key = streamer.Key{Kind: t.tails.kind, ID: uint64(i / assets.TailsPerBlock)}
		f.Name = fmt.Sprintf("32x32 copy of texture %q", r.o.World.Textures[i].Name)
		return f
	}
	f.Key = t.key(i, class)
	f.Name = t.Describe(f.Key.ID)
	f.Unasked = "the VRAM budget for textures, or the estimate of its size on screen"
	return f
}

// ProxyAt explains a stand-in at a point: by what its proxy waits for, or else by that proxy.
func (r *Renderer) ProxyAt(x, z float64, note Note) Finding {
	shown, size := int(note[2]-glsl.NoteProxy), r.o.World.CellSize
	column, row := int(max(x/size, 0)), int(max(z/size, 0))
	n, wanted := &r.far.tree.Root, -1
	at := n
	for {
		level := int(n.Level)
		if level >= shown {
			at = n
		}
		if n.Distance >= r.far.ideal[level] {
			wanted = max(wanted, level)
		}
		if n.Children == nil {
			break
		}
		n = &n.Children[row>>(level-1)&1*2+column>>(level-1)&1]
	}
	f := r.explainSquare(addressOf(at, assets.Proxies))
	if wanted < shown {
		f = r.explainSquare(awaited(at))
	}
	f.Levels = &[2]int{min(wanted, shown), shown}
	return f
}

// awaited finds what keeps a node from giving way.
func awaited(n *node) assets.Address {
	if n.Level == 0 {
		return addressOf(n, assets.Cells)
	}
	for q := 0; n.Children != nil && q < len(n.Children); q++ {
		if !n.Children[q].Covered {
			return addressOf(&n.Children[q], assets.Proxies)
		}
	}
	return addressOf(n, assets.Proxies)
}

// explainSquare explains a proxy, or a cell by the first thing that it lacks.
func (r *Renderer) explainSquare(a assets.Address) Finding {
	f := Finding{Name: a.String(), Block: &a, Unasked: "the VRAM budget for meshes"}
	if a.Table == assets.Proxies {
		f.Key = streamer.Key{Kind: r.proxies.kind, ID: proxyID(a, r.scene.FarVersion(a.Level, a.X, a.Z))}
		return f
	}
	f.Key = r.scene.Key(a.X, a.Z)
	i, live := slices.BinarySearchFunc(r.cells.placed, [2]int{a.X, a.Z}, compareCells)
	if !live {
		return f
	}
	p := &r.cells.placed[i]
	if p.id == 0 {
		f.Key = streamer.Key{Kind: r.cells.kind, ID: uint64(p.Version)}
		return f
	}
	for _, model := range r.cells.used[p.slot] {
		if m := &r.models.all[model]; m.awaited && m.mesh.Size == 0 {
			return r.explainMesh(uint32(model))
		}
	}
	return f
}

func (r *Renderer) explainMesh(model uint32) Finding {
	key := streamer.Key{Kind: r.meshes.kind, ID: uint64(model)}
	return Finding{Key: key, Name: r.meshes.Describe(key.ID), Unasked: "the VRAM budget for meshes"}
}

// MissingAlong explains the nearest of the missing things that a ray from the camera meets.
func (r *Renderer) MissingAlong(ray [3]float64) (found Finding, ok bool) {
	nearest := math.Inf(1)
	for _, a := range r.absent {
		if at, hit := enters(ray, a.box); hit && at < nearest {
			found, nearest = r.explainSquare(a.address), at
		}
	}
	for _, p := range r.cells.placed {
		for run := range p.Objects() {
			for i := range run {
				if o := &run[i]; !p.dither.Empty() && r.models.all[o.Model].mesh.Size == 0 {
					if at, hit := r.entersObject(ray, o, p.corner); hit && at < nearest {
						found, nearest = r.explainMesh(o.Model), at
					}
				}
			}
		}
	}
	return found, !math.IsInf(nearest, 1)
}

func (r *Renderer) entersObject(ray [3]float64, o *scene.Object, corner [3]float32) (at float64, hit bool) {
	// In the model's own frame its bounds are a box again.
	local := func(x, y, z float32) [3]float32 { return [3]float32{x*o.Cos + z*o.Sin, y, z*o.Cos - x*o.Sin} }
	along, origin := local(float32(ray[0]), float32(ray[1]), float32(ray[2])), local(corner[0]+o.X, corner[1]+o.Y, corner[2]+o.Z)
	var box lod.Box
	for c, stored := 0, &r.o.World.Models[o.Model]; c < len(origin); c++ {
		box.Min[c], box.Max[c] = origin[c]+stored.Min[c]*o.Scale, origin[c]+stored.Max[c]*o.Scale
	}
	return enters([3]float64{float64(along[0]), float64(along[1]), float64(along[2])}, box)
}

// enters returns how far along a ray from the origin it enters a box.
func enters(ray [3]float64, box lod.Box) (at float64, hit bool) {
	leaves := math.Inf(1)
	for c, step := range ray {
		a, b := float64(box.Min[c])/step, float64(box.Max[c])/step
		at, leaves = max(at, min(a, b)), min(leaves, max(a, b))
	}
	return at, at <= leaves
}
