package farfield_test

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"runtime"
	"testing"

	"github.com/farfield/farfield"
	"github.com/farfield/farfield/internal/app/flight"
	"github.com/farfield/farfield/internal/app/hud"
	"github.com/farfield/farfield/internal/units"
)

var soakFrames = flag.Int("soak", 600, "frames of the soak")

// holdings are what a process can leak.
type holdings struct{ rssKiB, heapKiB, goroutines, files, objects int64 }

func holdingsOf(e *farfield.Engine) holdings {
	var pages, resident int64
	must(fmt.Sscan(string(must(os.ReadFile("/proc/self/statm"))), &pages, &resident))
	runtime.GC()
	var heap runtime.MemStats
	runtime.ReadMemStats(&heap)
	return holdings{
		resident * int64(os.Getpagesize()) >> 10, int64(heap.HeapAlloc >> 10), int64(runtime.NumGoroutine()),
		int64(len(must(os.ReadDir("/proc/self/fd")))), e.VulkanObjects(),
	}
}

// Every lap of the soak is the same flight, with jumps, a change of budget and a change of size, so what is held at
// the end of one can be compared with any other.
func TestSoakHoldsNothingMoreAfterWarmingUp(t *testing.T) {
	o := options(t)
	o.Size, o.Passes = units.Dims{W: 32, H: 18}, []farfield.Pass{new(hud.HUD)}
	e := open(t, o)
	paths := []*flight.Path{must(flight.Named("teleport", tiny())), must(flight.Named("race", tiny()))}
	laps := min(max(*soakFrames/2000, 6), 50)
	frames := *soakFrames / laps / len(paths)
	var warm holdings
	for lap := range laps {
		for leg, path := range paths {
			check(e.SetVRAM(int64(96+leg*64) << 20))
			check(e.Resize(32+4*leg, 18))
			for frame := range frames {
				pose, velocity, _ := path.At(path.Duration() * float64(frame) / float64(frames))
				check(step(e, flight.Motion{Pose: pose, Velocity: velocity}, frame%4 == 0 || *soakFrames > 1000))
			}
		}
		check(e.Drain())
		now := holdingsOf(e)
		t.Logf("frame %6d: %+v", (lap+1)*frames*len(paths), now)
		if lap < laps/2 {
			warm = holdings{max(warm.rssKiB, now.rssKiB), max(warm.heapKiB, now.heapKiB), now.goroutines, now.files, max(warm.objects, now.objects)}
			continue
		}
		// The pools may hold a slab or two more or less, each of four objects.
		if now.rssKiB > warm.rssKiB+12<<10 || now.heapKiB > warm.heapKiB+1<<10 || now.goroutines > warm.goroutines ||
			now.files > warm.files || now.objects > warm.objects+8 {
			t.Fatalf("after warming up it held %+v, and after lap %d %+v", warm, lap, now)
		}
	}
}

var reloads = flag.Int("reloads", 24, "reloads in the test of their leaks; each hundredth is a restart")

func TestManyReloadsHoldNothingMore(t *testing.T) {
	d := newDraft(t)
	e := d.open(farfield.Options{Passes: []farfield.Pass{new(hud.HUD)}})
	check(e.Resize(32, 18))
	versions := d.versions()
	var warm holdings
	var warmRAM int64
	for i := 1; i <= *reloads; i++ {
		version := i % 2
		if i%100 == 11 && *reloads >= 100 {
			version = 2
		}
		must(e.Reload(must(farfield.OpenWorld(t.Context(), versions[version], nil))))
		check(errors.Join(e.Frame(overDraft), e.Audit()))
		if i == *reloads/2 || i == *reloads {
			check(e.Settle(overDraft))
			t.Logf("reload %d: %+v, %d bytes of VRAM", i, holdingsOf(e), e.Stats().VRAM.Allocated)
		}
		if i == *reloads/2 {
			warm, warmRAM = holdingsOf(e), e.Streamer().Stats().RAM.Clients
		}
	}
	now, ram := holdingsOf(e), e.Streamer().Stats().RAM.Clients
	if now.heapKiB > warm.heapKiB+256 || now.goroutines > warm.goroutines || now.files > warm.files || now.objects > warm.objects+4 || ram > warmRAM+64<<10 {
		t.Errorf("half way it held %+v and %d bytes of the RAM budget, and in the end %+v and %d", warm, warmRAM, now, ram)
	}
}
