package upload_test

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/upload"
)

// Texels, rectangles and whole layers are written over one another at random. Each frame must see them applied in order.
func TestInlineCopiesTakeEffectInOrder(t *testing.T) {
	const side, layers = 16, 3
	type table [layers][side * side]uint32
	r := open(t, upload.Options{RingBytes: upload.MinRingBytes, Lockstep: true})
	image := must(r.dev.NewImage(gpu.ImageDesc{Name: "table", Format: gpu.R32Uint, Width: side, Height: side, Layers: layers, Clear: true}))
	seen := must(r.dev.NewBuffer(gpu.BufferDesc{Name: "seen", Size: 4 * side * side * layers}))
	back := must(upload.NewReadback[table](r.Queue, "back", seen.Size()))
	var model table
	random, checked := rand.New(rand.NewPCG(3, 4)), 0
	for range 30 {
		for range random.IntN(60) {
			layer, x, y := random.IntN(layers), random.IntN(side-4), random.IntN(4)
			switch n := random.IntN(20); {
			case n == 0:
				from := (layer + 1) % layers
				r.InlineMips(image, image, gpu.MipCopy{FromLayer: from, ToLayer: layer}, 1)
				model[layer] = model[from]
			case n < 5:
				data := noise(byte(random.Uint32()), 4*3*2)
				if !r.InlineRect(image, gpu.Rect{Layer: layer, X: x, Y: y, Width: 3, Height: 2}, data) {
					t.Fatal("no room")
				}
				for i, value := range gpu.AsSlice[uint32](data) {
					model[layer][(y+i/3)*side+x+i%3] = value
				}
			default:
				model[layer][y*side+x] = random.Uint32()
				r.InlineTexel(image, layer, x, y, model[layer][y*side+x])
			}
		}
		r.frame(func(c *gpu.Commands) {
			for layer := range layers {
				c.CopyFromImage(seen, image, gpu.TexelCopy{Offset: int64(4 * side * side * layer), Rect: gpu.Rect{Layer: layer, Width: side, Height: side}})
			}
			back.Copy(c, seen, seen.Size(), model)
		})
		if data, want, _ := back.Next(); data != nil {
			if checked++; !bytes.Equal(data, gpu.AsBytes(&want)) {
				t.Fatalf("frame %d saw the wrong table", checked)
			}
		}
	}
	if checked != 29 {
		t.Errorf("%d frames were checked", checked)
	}
}

func TestPagesGoWholeOrWait(t *testing.T) {
	const pages, colourBytes, normalBytes = 21, 34 * 34 * 8, 17 * 17 * 16
	r := open(t, upload.Options{RingBytes: upload.MinRingBytes, FrameBytes: 50_000, Lockstep: true})
	colour := must(r.dev.NewImage(gpu.ImageDesc{Name: "colour", Format: gpu.BC1, Width: 2048, Height: 136, Layers: 2}))
	normal := must(r.dev.NewImage(gpu.ImageDesc{Name: "normal", Format: gpu.BC5, Width: 1024, Height: 68, Layers: 2}))
	for page := 0; page < pages; r.frame(nil) {
		for ; page < pages && r.Reserve(colourBytes+normalBytes); page++ {
			if !r.InlineRect(colour, gpu.Rect{Layer: page % 2, X: page / 2 * 136, Width: 136, Height: 136}, noise(byte(page), colourBytes)) ||
				!r.InlineRect(normal, gpu.Rect{Layer: page % 2, X: page / 2 * 68, Width: 68, Height: 68}, noise(byte(page), normalBytes)) {
				t.Fatalf("page %d was reserved and then refused", page)
			}
		}
	}
	for _, image := range []*gpu.Image{colour, normal} {
		width, side := image.Size(0)
		pitch, row := image.Format().Bytes(width, 4), image.Format().Bytes(side, 4)
		layers := [2][]byte{must(r.dev.ReadImage(image, 0, 0)), must(r.dev.ReadImage(image, 1, 0))}
		for page := range pages {
			var got []byte
			for line := range slices.Chunk(layers[page%2], pitch) {
				got = append(got, line[page/2*row:][:row]...)
			}
			if !bytes.Equal(got, noise(byte(page), len(got))) {
				t.Errorf("page %d of format %d differs", page, image.Format())
			}
		}
	}
	if stats := r.Stats(); stats.RingFull == 0 || stats.Batches != 0 {
		t.Errorf("%+v", stats)
	}
}

func TestATextureChangesTier(t *testing.T) {
	r := open(t, upload.Options{})
	small := must(must(r.dev.NewLayerPool(gpu.LayerPoolDesc{Name: "small", Side: 64})).Alloc(0))
	for mip := range 5 {
		r.Mip(small.Image(), small.Index, mip, noise(byte(mip), 2048>>(2*mip)), 0, 0)
	}
	check(r.Finish())
	large := must(must(r.dev.NewLayerPool(gpu.LayerPoolDesc{Name: "large", Side: 128})).Alloc(0))
	r.InlineMips(large.Image(), small.Image(), gpu.MipCopy{FromLayer: small.Index, ToLayer: large.Index, ToMip: 1}, 5)
	r.Mip(large.Image(), large.Index, 0, noise(255, 8192), 0, 0)
	r.FreeLayer(small)
	check(r.Finish())
	for mip := range 6 {
		if got := must(r.dev.ReadImage(large.Image(), large.Index, mip)); !bytes.Equal(got, noise(byte(mip-1), len(got))) {
			t.Errorf("mip %d differs", mip)
		}
	}
}

func TestTexelsGoWhileTheRingIsFullUpToTheirOwnLimit(t *testing.T) {
	d := must(gpu.Open(gpu.Options{})) // validation compares every pair of regions
	defer d.Close()
	q := must(upload.New(d, upload.Options{RingBytes: upload.MinRingBytes, FrameBytes: 1 << 20}))
	table := must(d.NewImage(gpu.ImageDesc{Name: "table", Format: gpu.R32Uint, Width: 256, Height: 256, Clear: true}))
	q.Buffer(must(d.NewBuffer(gpu.BufferDesc{Name: "buffer", Size: 1 << 20})), 0, noise(0, 1<<20))
	if q.InlineRect(table, gpu.Rect{Width: 1, Height: 1}, make([]byte, 4)) {
		t.Error("the ring is not full")
	}
	taken := 0
	for q.InlineTexel(table, 0, taken%256, taken/256, uint32(taken)) {
		taken++
	}
	check(q.Finish())
	if got := gpu.AsSlice[uint32](must(d.ReadImage(table, 0, 0))); taken != upload.MaxTexels || got[taken-1] != uint32(taken-1) || got[taken] != 0 {
		t.Errorf("%d taken, ending in %v", taken, got[taken-1:taken+1])
	}
}

// BenchmarkBusyFrame is the main loop's cost for 32 pages and 500 page-table entries, without Submit.
func BenchmarkBusyFrame(b *testing.B) {
	d := must(gpu.Open(gpu.Options{}))
	defer d.Close()
	q := must(upload.New(d, upload.Options{}))
	pages := must(d.NewImage(gpu.ImageDesc{Name: "pages", Format: gpu.BC1, Width: 2048, Height: 2048}))
	table := must(d.NewImage(gpu.ImageDesc{Name: "table", Format: gpu.R32Uint, Width: 128, Height: 128}))
	page := noise(0, gpu.BC1.Bytes(136, 136))
	for b.Loop() {
		check(q.Advance())
		for i := range 32 {
			q.InlineRect(pages, gpu.Rect{X: i % 8 * 136, Y: i / 8 * 136, Width: 136, Height: 136}, page)
		}
		for i := range 500 {
			q.InlineTexel(table, 0, i%128, i/128, 1)
		}
		q.Record(must(d.BeginFrame()))
		b.StopTimer()
		check(d.Submit(nil))
		check(d.Finish())
		b.StartTimer()
	}
}
