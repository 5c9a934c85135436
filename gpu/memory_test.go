package gpu_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/farfield/farfield/gpu"
)

const slab = gpu.SlabBytes

func TestDedicatedMemoryIsChargedAsPromised(t *testing.T) {
	d := open(t, 8<<20)
	desc := gpu.ImageDesc{Name: "pages", Pool: "cache", Format: gpu.BC1, Width: 2048, Height: 2048, Layers: 3}
	bytes := must(d.ImageBytes(desc))
	image := must(d.NewImage(desc))
	must(d.NewBuffer(gpu.BufferDesc{Name: "staging", Size: 16 << 20, Place: gpu.HostWrite}))
	m := d.Memory()
	if m.Allocated != bytes || m.Host < 16<<20 || !slices.Contains(m.Pools, gpu.PoolMemory{Name: "cache", Allocated: bytes, Peak: bytes, Occupied: bytes}) {
		t.Errorf("after an image of %d: %+v", bytes, m)
	}
	if usage, budget, ok := d.DriverMemory(); ok && (usage <= 0 || budget <= 0) {
		t.Errorf("the driver says %d of %d", usage, budget)
	}
	if _, err := d.NewImage(desc); !errors.Is(err, gpu.ErrBudget) {
		t.Errorf("a second image: %v", err)
	}
	image.Destroy()
	image.Destroy()
	must(d.NewImage(desc))
	if d.Memory().Peak != bytes {
		t.Errorf("peak %d, want %d", d.Memory().Peak, bytes)
	}
	if _, err := d.NewImage(gpu.ImageDesc{Name: "vast", Width: 1 << 20, Height: 1}); err == nil {
		t.Error("made an image wider than the device allows")
	}
}

func TestSlabsPassBetweenPoolsAndLeaveWhenTheBudgetFalls(t *testing.T) {
	d := open(t, 2*slab)
	meshes := d.NewBufferPool(gpu.BufferPoolDesc{Name: "meshes", Usage: gpu.Vertices | gpu.Indices})
	textures := must(d.NewLayerPool(gpu.LayerPoolDesc{Name: "textures", Side: 1024}))
	allocated := func(want int64) {
		t.Helper()
		if got := d.Memory().Allocated; got != want {
			t.Fatalf("%d allocated, want %d", got, want)
		}
	}
	first, second := must(meshes.Alloc(3<<20)), must(meshes.Alloc(3<<20))
	if _, err := textures.Alloc(0); !errors.Is(err, gpu.ErrBudget) {
		t.Fatalf("with both slabs taken: %v", err)
	}
	first.Free()
	allocated(2 * slab)
	layer := must(textures.Alloc(0))
	if second.Slab != 1 || second.Buffer() == nil || meshes.Slabs() != 1 {
		t.Errorf("the second range is in slab %d of %d", second.Slab, meshes.Slabs())
	}

	d.SetBudget(slab)
	allocated(2 * slab)
	layer.Free()
	allocated(slab)
	second.Free()
	allocated(slab) // spare, until something else needs the room
	must(d.NewBuffer(gpu.BufferDesc{Name: "dedicated", Size: 1 << 20}))
	allocated(1 << 20)

	d.SetBudget(0)
	meshes.SetLimit(1)
	must(meshes.Alloc(slab))
	if _, err := meshes.Alloc(4); !errors.Is(err, gpu.ErrBudget) {
		t.Errorf("over the pool's limit: %v", err)
	}
	if _, err := meshes.Alloc(slab + 1); err == nil || errors.Is(err, gpu.ErrBudget) {
		t.Errorf("larger than a slab: %v", err)
	}
}

func TestEverySizeOfLayerFillsMostOfASlab(t *testing.T) {
	d := open(t, 0)
	for side := 64; side <= 1024; side *= 2 {
		p := must(d.NewLayerPool(gpu.LayerPoolDesc{Name: "textures", Side: side}))
		for i := range p.LayersPerSlab() + 1 {
			if l := must(p.Alloc(i)); l.Slab != i/p.LayersPerSlab() {
				t.Fatalf("side %d: layer %d is in slab %d", side, i, l.Slab)
			}
		}
		share := float64(p.LayersPerSlab()) * float64(p.LayerBytes()) / slab
		if t.Logf("side %d: %d layers a slab, %.0f%% of it", side, p.LayersPerSlab(), 100*share); share < 0.3 || share > 1 {
			t.Errorf("side %d fills %.2f of a slab", side, share)
		}
		p.Destroy()
	}
}

// churn allocates and frees at random while the budget moves, and checks the account after every step.
func churn(t *testing.T, d *gpu.Device, steps int) {
	t.Helper()
	tiles := d.NewBufferPool(gpu.BufferPoolDesc{Name: "tiles", Usage: gpu.Storage, Align: 24, Layout: must(d.NewSetLayout("slab", gpu.StorageBuffer))})
	textures := must(d.NewLayerPool(gpu.LayerPoolDesc{Name: "textures", Side: 1024}))
	var ranges []gpu.Range
	var layers []gpu.Layer
	random := rand.New(rand.NewPCG(1, 2))
	for step := range steps {
		before := d.Memory().Allocated
		var err error
		switch n := random.IntN(20); {
		case n == 0:
			d.SetBudget(int64(1+random.IntN(8)) * slab)
		case n == 1:
			must(d.BeginFrame())
			check(d.Submit(nil))
			check(d.Finish())
		case n < 7:
			var r gpu.Range
			if r, err = tiles.Alloc(1 + random.Int64N(1<<20)); err == nil && (r.Offset%24 != 0 || r.Offset+r.Size > slab || tiles.Set(r.Slab) == nil) {
				t.Fatalf("got %+v", r)
			}
			ranges = append(ranges, r)
		case n < 12:
			var l gpu.Layer
			l, err = textures.Alloc(step)
			layers = append(layers, l)
		case n < 16 && len(ranges) > 0:
			i := random.IntN(len(ranges))
			ranges[i].Free()
			ranges = slices.Delete(ranges, i, i+1)
		case len(layers) > 0:
			i := random.IntN(len(layers))
			layers[i].Free()
			layers = slices.Delete(layers, i, i+1)
			if from, ok := textures.Straggler(); ok {
				layers[slices.Index(layers, from)], _ = textures.Relocate(from)
				from.Free()
			}
		}
		if err != nil && !errors.Is(err, gpu.ErrBudget) && !errors.Is(err, gpu.ErrOutOfMemory) {
			t.Fatal(err)
		}
		m := d.Memory()
		held := int64(tiles.Slabs()+textures.Slabs()) * slab
		if m.Allocated > max(before, m.Budget) || m.Allocated > max(held, m.Budget) ||
			m.Allocated != held+m.Pools[0].Allocated || m.Occupied != tiles.Used()+textures.Used() {
			t.Fatalf("step %d: %+v with %d held, and %d before", step, m, held, before)
		}
	}
}

func TestTheBudgetHoldsUnderChurn(t *testing.T) {
	d := open(t, 6*slab)
	if churn(t, d, 1000); d.Memory().Peak < 6*slab {
		t.Errorf("the budget was never reached: %+v", d.Memory())
	}
}
