package render

import (
	"hash/crc32"
	"math/rand/v2"
	"strconv"
	"testing"
	"time"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/streamer"
	"github.com/farfield/farfield/upload"
)

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// zeros is a world file of nothing else.
type zeros struct{}

func (zeros) ReadAt(p []byte, _ int64) (int, error) {
	clear(p)
	return len(p), nil
}

// zeroBlock is a block of that file.
func zeroBlock(size int) assets.Block {
	return assets.Block{Stored: uint32(size), Size: uint32(size), CRC: crc32.Checksum(make([]byte, size), crc32.MakeTable(crc32.Castagnoli))}
}

// A rig is the real road from a file to a device, on the fixed clock.
type rig struct {
	Options
	now time.Duration
}

func openRig(t *testing.T) *rig {
	g := &rig{Options: Options{Device: must(gpu.Open(gpu.Options{}))}}
	g.Uploads = must(upload.New(g.Device, upload.Options{Lockstep: true}))
	g.Streamer = must(streamer.New(zeros{}, 1<<20, streamer.Options{Fixed: true, OnError: func(err error) { t.Errorf("%v", err) }}))
	t.Cleanup(func() {
		g.Streamer.Close()
		check(g.Device.Close())
	})
	return g
}

// step is one frame, which draws nothing.
func (g *rig) step(demand func()) {
	g.Streamer.Sync()
	check(g.Uploads.Sync())
	c := must(g.Device.BeginFrame())
	check(g.Uploads.Advance())
	g.now += time.Second / 60
	g.Streamer.Begin(g.now, uint64(g.Uploads.Completed()))
	demand()
	g.Streamer.Run(0)
	check(g.Uploads.Flush())
	g.Uploads.Record(c)
	check(g.Device.Submit(nil))
}

// rest steps until nothing has happened for a while, and reports whether it came to that.
func (g *rig) rest(demand func() (adjusting bool)) bool {
	for frames, quiet := 0, 0; frames < 1000; frames++ {
		var adjusting bool
		g.step(func() { adjusting = demand() })
		if quiet++; adjusting || !g.Streamer.Idle() || g.Uploads.Deferred() > 0 {
			quiet = 0
		} else if quiet > 2 {
			return true
		}
	}
	return false
}

// seeded runs a property on a rig for each of some seeds. That is too slow for rapid's hundred cases and its shrinking.
func seeded(t *testing.T, seeds uint64, property func(t *testing.T, g *rig, random *rand.Rand)) {
	for seed := range seeds {
		t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) { property(t, openRig(t), rand.New(rand.NewPCG(seed, 0))) })
	}
}
