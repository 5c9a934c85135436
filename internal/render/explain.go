package render

import (
	"fmt"
	"math"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/lod"
	"github.com/farfield/farfield/scene"
	"github.com/farfield/farfield/shaders"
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
		if side := math.Ldexp(assets.PatchQuads, int(p.Level)); int32(x/side) != p.X || int32(z/side) != p.Z {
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
	t, i := &r.objects.textures, int(n[0])|int(n[1])<<8
	wanted, shown := int(n[2]-shaders.NoteObject), t.top(i)-t.all[i].shown()
	f := Finding{Levels: &[2]int{wanted, max(wanted, shown)}}
	class := t.top(i) - max(wanted, shown-1)
	if class <= 0 {
		f.Key = streamer.Key{Kind: t.tails.kind, ID: uint64(i / assets.TailsPerBlock)}
		f.Name = fmt.Sprintf("smallest mips of texture %q", r.o.World.Textures[i].Name)
		return f
	}
	f.Key = t.key(i, class)
	f.Name = t.Describe(f.Key.ID)
	f.Unasked = "the VRAM budget for textures, or the estimate of its size on screen"
	return f
}

// MissingAlong explains the nearest of the missing things that a ray from the camera meets.
func (r *Renderer) MissingAlong(ray [3]float64, cells *scene.Scene) (found Finding, ok bool) {
	o, nearest := &r.objects, math.Inf(1)
	for _, cell := range o.absent {
		if at, hit := enters(ray, cell.box); hit && at < nearest {
			a := assets.Address{Table: assets.Cells, X: cell.x, Z: cell.z}
			found, nearest = Finding{Key: cells.Key(cell.x, cell.z), Name: a.String(), Block: &a}, at
		}
	}
	for _, i := range o.seen {
		stored := &r.o.World.Models[i]
		for _, p := range o.picks {
			if p.bucket != o.models[i].missingBucket() {
				continue
			}
			// In the model's own frame its bounds are a box again.
			local := func(x, y, z float32) [3]float32 { return [3]float32{x*p.cos + z*p.sin, y, z*p.cos - x*p.sin} }
			along, origin := local(float32(ray[0]), float32(ray[1]), float32(ray[2])), local(p.position[0], p.position[1], p.position[2])
			var box lod.Box
			for c := range origin {
				box.Min[c], box.Max[c] = origin[c]+stored.Min[c]*p.scale, origin[c]+stored.Max[c]*p.scale
			}
			if at, hit := enters([3]float64{float64(along[0]), float64(along[1]), float64(along[2])}, box); hit && at < nearest {
				key := streamer.Key{Kind: o.meshes.kind, ID: uint64(i)}
				found, nearest = Finding{Key: key, Name: o.meshes.Describe(key.ID), Unasked: "the VRAM budget for meshes"}, at
			}
		}
	}
	return found, !math.IsInf(nearest, 1)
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
