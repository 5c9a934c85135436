package render

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/scene"
)

func TestGroupsHoldEveryPartOnceAndKeepTheirOrder(t *testing.T) {
	meshes := []*gpu.Buffer{{}, {}, {}}
	rapid.Check(t, func(t *rapid.T) {
		var g groups
		keys := rapid.SliceOf(rapid.Custom(func(t *rapid.T) groupKey {
			return groupKey{style: style(rapid.IntRange(0, 2).Draw(t, "style")), mesh: meshes[rapid.IntRange(0, 2).Draw(t, "mesh")]}
		})).Draw(t, "keys")
		ordered := rapid.Bool().Draw(t, "ordered")
		for i, key := range keys {
			g.add(key, part{bucket: uint32(i)}, ordered)
		}
		out, next, seen := make([]part, len(keys)), 0, map[groupKey]bool{}
		g.write(out)
		byBucket := func(a, b part) int { return int(a.bucket) - int(b.bucket) }
		for _, group := range g.list {
			parts := out[group.first:][:group.count]
			stranger := slices.ContainsFunc(parts, func(p part) bool { return keys[p.bucket] != group.groupKey })
			if group.first != next || stranger || !slices.IsSortedFunc(parts, byBucket) || seen[group.groupKey] && !ordered {
				t.Fatalf("group %+v has parts %v", group, parts)
			}
			next, seen[group.groupKey] = next+group.count, true
		}
		if !ordered {
			slices.SortFunc(out, byBucket)
		}
		if next != len(keys) || !slices.Equal(out, g.parts) {
			t.Fatalf("%v came out as %v", g.parts, out)
		}
	})
}

func TestEveryVersionOfAProxyHasItsOwnID(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		coordinate := rapid.IntRange(0, assets.MaxCells)
		a := assets.Address{Table: assets.Proxies, Level: rapid.IntRange(0, 15).Draw(t, "level"), X: coordinate.Draw(t, "x"), Z: coordinate.Draw(t, "z")}
		version := rapid.Uint32Range(0, 1<<27).Draw(t, "version")
		id := proxyID(a, version)
		if got, changed := splitProxyID(id); id == 0 || got != a || changed != (version != 0) {
			t.Fatalf("%v of version %d came back as %v, %v", a, version, got, changed)
		}
		// Versions are numbered across the world, so a square's next may be any number later.
		for later := version + 1; later < version+200; later++ {
			if proxyID(a, later) == id {
				t.Fatalf("versions %d and %d share an id", version, later)
			}
		}
	})
}

// A cell can arrive between Select and Draw, and bring back a model whose slab has gone since it was last in use.
func TestAModelOutOfUseForgetsWhereItsMeshWas(t *testing.T) {
	s := models{all: make([]model, 1)}
	m := meshes{shelf: shelf{slots: []shelfSlot{{live: true, bytes: gpu.Range{Size: 24}}}}, slotOf: []int32{0}}
	s.count([]int32{0}, 1)
	if s.refresh(&m, nil); s.all[0].mesh.Size == 0 {
		t.Fatal("a model in use has no mesh")
	}
	s.count([]int32{0}, -1)
	if s.refresh(&m, nil); len(s.active) > 0 || s.all[0].mesh.Size != 0 {
		t.Errorf("%v are active, and the mesh is at %+v", s.active, s.all[0].mesh)
	}
}

func TestNoPoolGoesWithoutASlab(t *testing.T) {
	g := openRig(t)
	g.World = &assets.World{Info: assets.Info{Models: []assets.Model{{Block: assets.Block{Size: 20 << 20}}}}}
	r := Renderer{o: g.Options, scene: new(scene.Scene)}
	shelves := []*shelf{&r.terrain.tiles.shelf, &r.cells.shelf, &r.proxies.shelf, &r.meshes.shelf}
	for _, s := range shelves {
		*s = newShelf(&g.Options, gpu.BufferPoolDesc{Name: "any"})
	}
	for class := 1; class < classes; class++ {
		r.textures.pools[class] = must(g.Device.NewLayerPool(gpu.LayerPoolDesc{Name: "any", Side: assets.TailSide << class}))
	}
	for slabs := r.MinSlabs(); slabs < 500; slabs++ {
		r.SetSlabs(slabs)
		if r.textures.slabs <= reserveSlabs || slices.ContainsFunc(shelves, func(s *shelf) bool { return s.slabs < 1 }) {
			t.Fatalf("a pool has none of %d slabs", slabs)
		}
	}
}
