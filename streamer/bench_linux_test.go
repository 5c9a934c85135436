package streamer

import (
	"runtime"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func threadTime(b *testing.B) time.Duration {
	var ts unix.Timespec
	if err := unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &ts); err != nil {
		b.Fatal(err)
	}
	return time.Duration(ts.Nano())
}

// BenchmarkFrame times Begin, 2,000 Wants and Run. Its us/frame is the main thread's CPU time, waking the others included.
func BenchmarkFrame(b *testing.B) {
	for _, c := range []struct {
		name  string
		drive Drive
		fresh int // items that are new in each frame
	}{{"live", Drive{}, 0}, {"streaming", Drive{}, 10}, {"backlog-hdd", HDD, 40}, {"backlog-dvd", DVD, 40}} {
		b.Run(c.name, func(b *testing.B) {
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()
			var client hollow
			s, err := New(&client, 1<<40, Options{Fixed: true})
			if err != nil {
				b.Fatal(err)
			}
			defer s.Close()
			s.SetDrive(c.drive)
			kind := s.Register("all", &client)
			var spent time.Duration
			frame := 0
			for ; b.Loop(); frame++ {
				s.Sync()
				start := threadTime(b)
				client.ticket = uint64(frame + 2)
				s.Begin(time.Duration(frame)*frameTime, uint64(frame))
				first := uint64(frame * c.fresh)
				for id := first; id < first+2000; id++ {
					hash := id * 0x9e3779b97f4a7c15
					s.Want(kind, item(id, int64(hash>>47)*12000, 12000), float32(hash>>20&1023+1))
				}
				for id := range uint64(c.fresh) {
					s.Evict(Key{kind, first - id - 1})
				}
				s.Run(time.Millisecond)
				spent += threadTime(b) - start
			}
			b.ReportMetric(float64(spent.Microseconds())/float64(frame), "us/frame")
			b.ReportMetric(float64(s.Stats().Depth[Queued]), "queued")
		})
	}
}
