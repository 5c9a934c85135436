package upload

import "github.com/farfield/farfield/gpu"

// A release is something to let go of after a moment. One of its three forms is set; the rest do nothing.
type release struct {
	after    moment
	resource gpu.Resource
	bytes    gpu.Range
	layer    gpu.Layer
}

func (r release) run() {
	r.bytes.Free()
	r.layer.Free()
	if r.resource != nil {
		r.resource.Destroy()
	}
}

// later queues a release behind all that may yet touch its subject: the frame being prepared, and every copy staged.
func (q *Queue) later(r release) {
	r.after = moment{Ticket(q.dev.NextTransfer() - 1), q.dev.Frame()}
	if len(q.batch.copies) > 0 && !q.options.InFrame {
		r.after.ticket++
	}
	if q.awaitsRecord() {
		r.after.frame = q.nextRecord()
	}
	q.releases.push(r)
}

// Destroy destroys a resource once the frame being prepared, and every copy staged so far, is complete.
// Releases run inside Advance, in the order in which they were asked for.
func (q *Queue) Destroy(r gpu.Resource) { q.later(release{resource: r}) }

// FreeRange is Destroy for a range.
func (q *Queue) FreeRange(r gpu.Range) { q.later(release{bytes: r}) }

// FreeLayer is Destroy for a layer.
func (q *Queue) FreeLayer(l gpu.Layer) {
	l.Retire()
	q.later(release{layer: l})
}

// Deferred returns how many releases have not run yet.
func (q *Queue) Deferred() int { return q.releases.len }
