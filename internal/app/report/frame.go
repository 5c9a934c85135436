package report

import (
	"bufio"
	"cmp"
	"encoding/csv"
	"math"
	"strconv"

	"github.com/farfield/farfield"
	"github.com/farfield/farfield/internal/output"
	"github.com/farfield/farfield/streamer"
)

// A Frame is a row of frames.csv: what is known when the frame ends, and what the [Recorder] is told later.
type Frame struct {
	T                   float64 // seconds along the path
	X, Y, Z, Yaw, Pitch float64 // the pose drawn, with y absolute
	Leg                 int     // teleports so far
	Lap                 int     // from 1, or 0 on a path without laps

	FrameMs, StreamMs, StreamWallMs float64
	MainMs, SelectMs, SimMs         float64
	Roamers                         int64

	Allocated, Occupied  farfield.PoolBytes
	RAM                  int64
	IOBytes, UploadBytes int64 // during this frame alone
	Triangles, Draws     int64
	Barriers             int
	FragmentsPerPixel    float64 // 0 until it has been counted

	Backlog streamer.Backlog
	Short   [farfield.Pools]bool // see Engine.ShortPools

	// These are NaN until they arrive, and stay so if they never do.
	sharp, gpuMs float64
	passMs       [len(passNames)]float32
}

// Sharp returns the share of the frame's pixels that had their detail, if it has been counted.
func (f *Frame) Sharp() (share float64, known bool) { return f.sharp, !math.IsNaN(f.sharp) }

// SaveFrames writes frames.csv. A cell that was not measured is empty.
func (r *Recorder) SaveFrames(path string) error {
	columns := r.columns()
	return output.Write(path, func(w *bufio.Writer) error {
		out, row := csv.NewWriter(w), []string{"frame"}
		for _, c := range columns {
			row = append(row, c.name)
		}
		_ = out.Write(row) // the writer keeps its first error
		for n := range r.frames {
			row = append(row[:0], strconv.Itoa(n))
			for _, c := range columns {
				row = append(row, c.format(r.Frame(n)))
			}
			_ = out.Write(row)
		}
		out.Flush()
		return out.Error()
	})
}

// A figure picks one number from a frame, or NaN.
type figure func(*Frame) float64

func frameMs(f *Frame) float64      { return f.FrameMs }
func streamMs(f *Frame) float64     { return f.StreamMs }
func streamWallMs(f *Frame) float64 { return f.StreamWallMs }
func mainMs(f *Frame) float64       { return f.MainMs }
func selectMs(f *Frame) float64     { return f.SelectMs }
func simMs(f *Frame) float64        { return f.SimMs }
func roamers(f *Frame) float64      { return float64(f.Roamers) }
func gpuMs(f *Frame) float64        { return f.gpuMs }
func sharp(f *Frame) float64        { return f.sharp }
func allocated(f *Frame) float64    { return float64(f.Allocated.Total()) }
func occupied(f *Frame) float64     { return float64(f.Occupied.Total()) }
func triangles(f *Frame) float64    { return float64(f.Triangles) }
func draws(f *Frame) float64        { return float64(f.Draws) }
func barriers(f *Frame) float64     { return float64(f.Barriers) }
func fragments(f *Frame) float64    { return cmp.Or(f.FragmentsPerPixel, math.NaN()) }

// passMs rounds to nanoseconds, which hides the noise of widening a float32.
func (r *Recorder) passMs(pass int) figure {
	if !r.ran[pass] {
		return func(*Frame) float64 { return math.NaN() }
	}
	return func(f *Frame) float64 { return math.Round(float64(f.passMs[pass])*1e6) / 1e6 }
}

type column struct {
	name string
	of   figure
}

// format writes the shortest digits that read back exactly, so a pose can be given to shot and the report's figures
// can be worked out again from the rows.
func (c column) format(f *Frame) string {
	v := c.of(f)
	if math.IsNaN(v) {
		return ""
	}
	return strconv.FormatFloat(v, 'f', -1, 64)
}

func (r *Recorder) columns() []column {
	columns := []column{
		{"t", func(f *Frame) float64 { return f.T }},
		{"x", func(f *Frame) float64 { return f.X }},
		{"y", func(f *Frame) float64 { return f.Y }},
		{"z", func(f *Frame) float64 { return f.Z }},
		{"yaw", func(f *Frame) float64 { return f.Yaw }},
		{"pitch", func(f *Frame) float64 { return f.Pitch }},
		{"frame_ms", frameMs}, {"stream_ms", streamMs}, {"sharp", sharp}, {"vram_occupied", occupied},
		{"stream_wall_ms", streamWallMs}, {"gpu_ms", gpuMs},
	}
	for i, pass := range passNames {
		columns = append(columns, column{"gpu_" + pass + "_ms", r.passMs(i)})
	}
	columns = append(columns, column{"vram_allocated", allocated})
	for p := range farfield.Pools {
		columns = append(columns,
			column{p.String() + "_allocated", func(f *Frame) float64 { return float64(f.Allocated[p]) }},
			column{p.String() + "_occupied", func(f *Frame) float64 { return float64(f.Occupied[p]) }})
	}
	return append(columns,
		column{"ram", func(f *Frame) float64 { return float64(f.RAM) }},
		column{"io_bytes", func(f *Frame) float64 { return float64(f.IOBytes) }},
		column{"upload_bytes", func(f *Frame) float64 { return float64(f.UploadBytes) }},
		column{"triangles", triangles}, column{"draws", draws}, column{"sim_ms", simMs}, column{"roamers", roamers},
		column{"leg", func(f *Frame) float64 { return float64(f.Leg) }}, column{"main_ms", mainMs}, column{"select_ms", selectMs},
		column{"lap", func(f *Frame) float64 { return float64(f.Lap) }},
		column{"waiting_drive", func(f *Frame) float64 { return float64(f.Backlog.Drive) }},
		column{"waiting_decode", func(f *Frame) float64 { return float64(f.Backlog.Decode) }},
		column{"waiting_upload", func(f *Frame) float64 { return float64(f.Backlog.Upload) }},
		column{"waiting_vram", func(f *Frame) float64 { return float64(f.Backlog.Memory) }},
		column{"fragments_per_pixel", fragments}, column{"barriers", barriers})
}
