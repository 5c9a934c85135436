package upload_test

import (
	"fmt"

	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/upload"
)

// A mesh of 150 KiB goes through a ring of 64 KiB, while the frames go on. (must and check panic on an error.)
func Example() {
	dev := must(gpu.Open(gpu.Options{}))
	defer dev.Close()
	q := must(upload.New(dev, upload.Options{RingBytes: 64 << 10, FrameBytes: 48 << 10, Lockstep: true}))
	mesh := make([]byte, 150<<10)
	buffer := must(dev.NewBuffer(gpu.BufferDesc{Name: "mesh", Size: int64(len(mesh)), Usage: gpu.Vertices}))

	sent, last := 0, upload.Ticket(0)
	for {
		check(q.Advance())
		if sent == len(mesh) && q.Done(last) {
			break
		}
		if taken, ticket := q.Buffer(buffer, int64(sent), mesh[sent:]); taken > 0 {
			sent, last = sent+taken, ticket
			fmt.Printf("frame %d: %d KiB\n", dev.Frame(), taken>>10)
		}
		check(q.Flush())
		q.Record(must(dev.BeginFrame()))
		check(dev.Submit(nil))
	}
	fmt.Printf("frame %d can draw it\n", dev.Frame())
	// Output:
	// frame 1: 48 KiB
	// frame 2: 16 KiB
	// frame 3: 48 KiB
	// frame 4: 16 KiB
	// frame 5: 22 KiB
	// frame 7 can draw it
}
