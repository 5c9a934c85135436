package upload

const (
	MinRingBytes = minRingBytes
	MaxTexels    = maxTexels
)

// CompletedFrame returns the last frame that Advance saw to be complete.
func (q *Queue) CompletedFrame() uint64 { return q.done.frame }
