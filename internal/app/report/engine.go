package report

import (
	"fmt"
	"slices"

	"github.com/farfield/farfield"
	"github.com/farfield/farfield/internal/units"
	"github.com/farfield/farfield/streamer"
)

// passNames lists the parts of the explorer's frame that the GPU times. The last is all the time outside the others.
var passNames = [...]string{
	"upload", "compose", "culling", "casters", "shadows", "prepass", "objects", "terrain", "proxies", "foliage", "depth pyramid", "late culling", "late objects",
	"horizon", "backdrop", "grass scatter", "grass", "atmosphere", "motion",
	"sky", "occlusion", "water", "blended objects", "tone mapping", "upscale", "anti-aliasing", "feedback", "texture feedback", "HUD", "other",
}

// ThumbnailPass is the benchmark's own pass. It is no part of the engine's time.
const ThumbnailPass = "thumbnail"

// FrameOf returns the row for one of an engine's frames.
func FrameOf(f *farfield.FrameStats) Frame {
	c := &f.Camera
	return Frame{
		X: c.Position[0], Y: c.Position[1], Z: c.Position[2], Yaw: c.Yaw, Pitch: c.Pitch,
		FrameMs: Ms(f.Length), StreamMs: Ms(f.Streaming), StreamWallMs: Ms(f.StreamingWall), MainMs: Ms(f.Main), SelectMs: Ms(f.Selecting),
		Allocated: f.Allocated, Occupied: f.Occupied, RAM: f.RAM, IOBytes: f.IOBytes, UploadBytes: f.UploadBytes, Barriers: f.Barriers,
	}
}

// DeviceOf describes an engine's device.
func DeviceOf(e *farfield.Engine) Device {
	device, _ := e.GPU()
	info := device.Info()
	return Device{Name: info.Name, Type: info.Type, Driver: info.Driver, Software: info.Software}
}

// Of sums up an engine's run so far, and the frames that a recorder holds.
func Of(e *farfield.Engine, frames *Recorder) *Report {
	device, queue := e.GPU()
	stats, stream, uploads, pages, world := e.Stats(), e.Streamer().Stats(), queue.Stats(), e.VirtualTexture().Stats(), e.World()
	churn := func(c streamer.Counts) Churn {
		return Churn{Loaded: c.Loaded, Evicted: c.Evicted, Reloaded: c.Reloaded}
	}
	r := &Report{
		Device: DeviceOf(e), World: world.Name, Credits: world.Map.Credits, Settings: settingsOf(e), Digest: new(fmt.Sprintf("%016x", stream.Digest)),
		VRAM: VRAM{
			Budget: stats.VRAM.Budget, AllocatedPeak: device.Memory().Peak, OccupiedPeak: stats.VRAM.OccupiedPeak,
			Pools: map[string]PoolPeak{}, Cramped: stats.VRAM.Fragmented,
		},
		RAM:          RAM{Budget: stream.RAM.Budget, Peak: stream.RAM.Peak},
		WorldBytes:   WorldBytes{File: world.FileBytes(), GPU: world.GPUBytes(), Virtual: new(world.GPUBytes() + e.VirtualTexture().ComposedBytes())},
		TexturePages: churn(stats.TexturePages.Counts),
		Pages:        PageChurn{Churn: churn(pages.Baked), Composed: &pages.Composed},
		Tiles:        churn(stats.Tiles), Cells: churn(stats.Cells), Proxies: churn(stats.Proxies), Mips: churn(stats.Mips), Clusters: churn(stats.Clusters),
		IO:     IO{Bytes: stream.IO.Bytes, Reads: stream.IO.Reads, Seeks: stream.IO.Seeks, Retries: stream.IO.Retries, Failed: stream.IO.Failed},
		Upload: Upload{Bytes: uploads.Bytes, Batches: uploads.Batches, RingFull: uploads.RingFull},
	}
	r.Decode = Decode{On: farfield.DecodeCPU.String(), GPUBytes: uploads.Decoded, KindsMs: map[string]float64{}}
	if queue.Decoding() {
		r.Decode.On = farfield.DecodeGPU.String()
	}
	for kind, spent := range e.Streamer().DecodeTimes() {
		r.Decode.KindsMs[kind] = Ms(spent)
		r.Decode.WorkersMs += Ms(spent)
	}
	for pool := range farfield.Pools {
		r.VRAM.Pools[pool.String()] = PoolPeak{AllocatedPeak: stats.VRAM.PoolAllocatedPeak[pool], OccupiedPeak: stats.VRAM.PoolOccupiedPeak[pool]}
	}
	if v := stats.VRAM; v.Budget < v.Asked && !v.Changing {
		r.VRAM.CutFrom = &v.Asked
	}
	if stats.VRAM.DriverPeak > 0 {
		r.VRAM.DriverPeak = new(stats.VRAM.DriverPeak)
	}
	if e.Options().Validate {
		r.ValidationErrors = new(device.ValidationErrors())
	}
	r.Settings.FPS = frames.FPS
	frames.summarise(r)
	return r
}

// OfLastFrame is Of for the last frame that was drawn, alone. It waits for the GPU.
func OfLastFrame(e *farfield.Engine) (*Report, error) {
	if err := e.Drain(); err != nil {
		return nil, err
	}
	stats, frames := e.Stats(), NewRecorder(nil)
	row := FrameOf(&stats.LastDrawn)
	row.Triangles, row.Draws, row.FragmentsPerPixel = stats.Triangles, stats.Draws, stats.FragmentsPerPixel
	row.Backlog, row.Short = e.Streamer().Backlog(), e.ShortPools()
	n := frames.Add(row)
	frames.SetSharp(n, stats.Sharp)
	if stats.Passes != nil {
		frames.SetGPU(n, stats.GPUTime, stats.Passes)
	}
	frames.Stop()
	r := Of(e, frames)
	r.TimeToSharpS = nil
	return r, nil
}

func settingsOf(e *farfield.Engine) Settings {
	s, o, defaults := &e.Settings, e.Options(), farfield.DefaultSettings()
	out := Settings{
		Size: units.Dims{W: e.Size().X, H: e.Size().Y}.String(), Clock: "real", Disk: o.Drive.String(), Cold: o.Cold, BudgetMs: Ms(s.Budget),
		View: s.View.String(), FOV: s.FOV, ErrorPixels: s.Error, Anisotropy: float64(e.Anisotropy()), Switches: map[string]bool{},
		Other: map[string]string{"quality": o.Quality.String()},
	}
	if o.FixedClock {
		out.Clock = "fixed"
	}
	if o.Throttle > 0 {
		out.Throttle = units.Rate(o.Throttle).String()
	}
	for _, w := range farfield.Switches {
		out.Switches[w.Name] = s.On(w.Technique)
	}
	for _, key := range farfield.Keys() {
		if slices.Contains([]string{"composed", "radius", "margin", "freeze", "decode", "time"}, key.Name) && key.Value(s) != key.Value(&defaults) {
			out.Other[key.Name] = key.Value(s)
		}
	}
	return out
}
