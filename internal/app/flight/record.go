package flight

import (
	"errors"
	"fmt"
	"os"
	"strconv"

	"github.com/farfield/farfield/internal/output"
)

const (
	flushSeconds = 1
	flushBytes   = 32 << 10
)

// A Recorder writes a flight as a path that [Load] plays back exactly. It writes whole rows, once a second, so the
// file is a valid path even if the program is killed. Adding a row allocates nothing.
type Recorder struct {
	path    string
	file    *os.File // nil until the first row
	close   func(complete bool) error
	waiting []byte
	written int64
	err     error

	started bool
	origin  float64 // the caller's time at the first row
	last    row
	flushAt float64
}

// Record returns a recorder for a file. An earlier recording in it stays until Close; see [output.Partial].
func Record(path string) *Recorder {
	return &Recorder{path: path, waiting: append(make([]byte, 0, 2*flushBytes), header+"\n"...)}
}

// Add records where the camera has moved to by t seconds, on a clock that may start anywhere. Yaw may wrap: the file
// gets the shorter turn. A pose that is no later than the last is left out, since it would read as a teleport.
func (r *Recorder) Add(t float64, pose Pose) {
	if !r.started {
		r.started, r.origin = true, t
		r.file, r.close, r.err = output.Create(r.path)
		r.write(0, pose)
		return
	}
	t -= r.origin
	if t > r.last.t {
		pose.Yaw = nearestTurn(pose.Yaw, r.last.pose.Yaw)
		r.write(t, pose)
	}
}

// Teleport is Add for a camera that has jumped.
func (r *Recorder) Teleport(t float64, pose Pose) {
	if !r.started {
		r.Add(t, pose)
		return
	}
	r.Add(t, r.last.pose)
	r.write(r.last.t, pose)
}

func (r *Recorder) write(t float64, pose Pose) {
	r.waiting = strconv.AppendFloat(r.waiting, t, 'f', -1, 64)
	if t == 0 {
		r.waiting = append(r.waiting, "e0"...) // the mark of an output.Recording
	}
	r.waiting = append(pose.appendTo(append(r.waiting, ',')), '\n')
	r.last = row{t: t, pose: pose}
	if t >= r.flushAt || len(r.waiting) >= flushBytes {
		r.flushAt = t + flushSeconds
		r.flush()
	}
}

func (r *Recorder) flush() {
	if r.err == nil {
		_, r.err = r.file.Write(r.waiting)
		if r.err == nil {
			r.written += int64(len(r.waiting))
		} else {
			_ = r.file.Truncate(r.written) // a full disk may have taken half a row
		}
	}
	r.waiting = r.waiting[:0]
}

// Close writes the last rows, and returns the first error that any write met. The recording replaces an earlier one only
// if the flight has ended well.
func (r *Recorder) Close(endedWell bool) error {
	if r.file != nil {
		r.flush()
		r.err = errors.Join(r.err, r.close(endedWell && r.err == nil))
	}
	if r.err != nil {
		return fmt.Errorf("the recording is incomplete: %w", r.err)
	}
	return nil
}
