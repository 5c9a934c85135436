package report

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/farfield/farfield/internal/textio"
)

// Schema is the version of report.json. Adding a field does not change it.
const Schema = 1

// A Report is report.json. A nil pointer, map or list was not measured. Sizes are bytes.
type Report struct {
	Schema   int      `json:"schema"`
	Partial  bool     `json:"partial"` // the run was interrupted
	Device   Device   `json:"device"`
	World    string   `json:"world"`
	Credits  []string `json:"credits,omitempty"` // for the world's data
	Settings Settings `json:"settings"`
	Frames   int      `json:"frames"`

	LimitedBy     *Limit        `json:"limited_by"` // the one with the most frames
	LimitedFrames map[Limit]int `json:"limited_frames"`

	FrameMs      *Distribution           `json:"frame_ms"`
	GPUMs        *Distribution           `json:"gpu_ms"`
	Passes       map[string]Distribution `json:"passes"`
	StreamMs     *Distribution           `json:"stream_ms"`
	StreamWallMs *Distribution           `json:"stream_wall_ms"`
	MainMs       *Distribution           `json:"main_ms"`
	SelectMs     *Distribution           `json:"select_ms"`
	SimMs        *Distribution           `json:"sim_ms"`
	Roamers      *Distribution           `json:"roamers"`
	Hitches      *int                    `json:"hitches"`
	OverBudget   *int                    `json:"over_budget"`
	LateFrames   *int                    `json:"late_frames"`
	Sharp        *Sharpness              `json:"sharp"`
	TimeToSharpS []*float64              `json:"time_to_sharp_s"`

	VRAM         VRAM       `json:"vram"`
	RAM          RAM        `json:"ram"`
	WorldBytes   WorldBytes `json:"world_bytes"`
	IO           IO         `json:"io"`
	Upload       Upload     `json:"upload"`
	Decode       Decode     `json:"decode"`
	Laps         []Lap      `json:"laps"`
	Tiles        Churn      `json:"tiles"`
	Cells        Churn      `json:"cells"`
	Proxies      Churn      `json:"proxies"`
	Mips         Churn      `json:"mips"`
	Clusters     Churn      `json:"clusters"`
	TexturePages Churn      `json:"texture_pages"`
	Pages        PageChurn  `json:"pages"`

	Triangles         *Distribution `json:"triangles"`
	Draws             *Distribution `json:"draws"`
	FragmentsPerPixel *Distribution `json:"fragments_per_pixel"` // nil on a device without pipeline statistics
	Barriers          *Distribution `json:"barriers"`
	AllocsPerFrame    *float64      `json:"allocs_per_frame"`
	GCPauseMs         *float64      `json:"gc_pause_ms"`
	ValidationErrors  *int          `json:"validation_errors"` // nil without --validate
	Digest            *string       `json:"digest"`

	Pressure *Pressure `json:"pressure"` // nil without --pressure

	// With --judge, against the true ground.
	Holes       *int          `json:"holes"`    // sky pixels through it, in all frames together
	ErrorPixels *Distribution `json:"error_px"` // of each frame's 95th percentile
}

// A Device is what drew the frames.
type Device struct {
	Name     string `json:"name"`
	Type     string `json:"type"` // discrete, integrated, virtual, cpu or other
	Driver   string `json:"driver"`
	Software bool   `json:"software"` // the processor did the drawing, so frame and GPU times say nothing of any card
}

// Settings are the choices that a run's figures depend on.
type Settings struct {
	Size        string            `json:"size"`  // as in 640x360
	Clock       string            `json:"clock"` // real or fixed
	Path        string            `json:"path"`
	FromS       float64           `json:"from_s"`
	Seconds     float64           `json:"seconds"` // of the path that were asked for
	FPS         int               `json:"fps"`     // the cap; 0 is none
	Disk        string            `json:"disk"`    // the modelled drive; empty is none
	Throttle    string            `json:"throttle"`
	Cold        bool              `json:"cold"`
	BudgetMs    float64           `json:"budget_ms"` // streaming time a frame
	View        string            `json:"view"`
	FOV         float64           `json:"fov"`   // degrees, vertically
	ErrorPixels float64           `json:"error"` // of the terrain
	Anisotropy  float64           `json:"anisotropy"`
	Switches    map[string]bool   `json:"switches"`
	Other       map[string]string `json:"other,omitempty"` // any further --set keys
}

// A Distribution sums up one figure over frames. Percentiles are by nearest rank, so each is some frame's value.
type Distribution struct {
	P50 float64 `json:"p50"`
	P99 float64 `json:"p99"`
	Max float64 `json:"max"`
}

// Sharpness sums up the share of pixels that had their detail, over the frames in which it was counted.
type Sharpness struct {
	Mean float64 `json:"mean"`
	P1   float64 `json:"p1"`
	Min  float64 `json:"min"`
}

// VRAM is device-local memory.
type VRAM struct {
	Budget        int64               `json:"budget"`   // in force
	CutFrom       *int64              `json:"cut_from"` // the budget that was asked for, if the driver allowed less
	AllocatedPeak int64               `json:"allocated_peak"`
	OccupiedPeak  int64               `json:"occupied_peak"`
	DriverPeak    *int64              `json:"driver_peak"`
	Pools         map[string]PoolPeak `json:"pools"` // by the name of a farfield.Pool
	// Cramped counts the loads that were within their pool's share, and found no gap in it large enough.
	Cramped int64 `json:"cramped"`
	// Short names the pools that lowered the detail of some frame for lack of room.
	Short []string `json:"short,omitempty"`
}

// cutNote labels a budget if the driver has cut it.
func cutNote(from *int64) string {
	if from == nil {
		return ""
	}
	return " (cut by the driver from " + size(*from) + ")"
}

// A PoolPeak is the most that one pool took. Pools peak in different frames, so their sum may pass the whole's peak.
type PoolPeak struct {
	AllocatedPeak int64 `json:"allocated_peak"`
	OccupiedPeak  int64 `json:"occupied_peak"`
}

// RAM is system memory: streaming data, and the whole process.
type RAM struct {
	Budget  int64  `json:"budget"`
	Peak    int64  `json:"peak"`
	RSSPeak *int64 `json:"rss_peak"`
}

// WorldBytes is the size of the world on disk, baked in GPU form, and with its composed levels.
type WorldBytes struct {
	File    int64  `json:"file"`
	GPU     int64  `json:"gpu"`
	Virtual *int64 `json:"virtual"`
}

// IO is the traffic from the world file.
type IO struct {
	Bytes   int64 `json:"bytes"`
	Reads   int64 `json:"reads"`
	Seeks   int64 `json:"seeks"`
	Retries int64 `json:"retries"`
	Failed  int64 `json:"failed"`
}

// Upload is the traffic to the device.
type Upload struct {
	Bytes    int64 `json:"bytes"`
	Batches  int64 `json:"batches"`
	RingFull int64 `json:"ring_full"`
}

// Decode says where blocks were decoded, and what that took.
type Decode struct {
	On        string             `json:"on"`         // "cpu" or "gpu"
	GPUBytes  int64              `json:"gpu_bytes"`  // of BC blocks that the GPU has made
	WorkersMs float64            `json:"workers_ms"` // processor time
	KindsMs   map[string]float64 `json:"kinds_ms"`   // the same, by kind of item
}

// Churn counts the loads and evictions of one kind of data.
type Churn struct {
	Loaded   int64 `json:"loaded"`
	Evicted  int64 `json:"evicted"`
	Reloaded int64 `json:"reloaded"` // within 2 s of its eviction
}

// PageChurn is Churn for pages, which may also be made on the GPU.
type PageChurn struct {
	Churn
	Composed *int64 `json:"composed"`
}

// Save writes the report as JSON.
func (r *Report) Save(path string) error { return saveJSON(path, r) }

// Load reads a report.json, or the one in a folder.
func Load(path string) (*Report, error) {
	const cure = "give a report.json that explorer bench wrote"
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, "report.json")
	}
	text, err := readText(path)
	if err != nil {
		return nil, fmt.Errorf("%w; %s", err, cure)
	}
	var r Report
	var syntax *json.SyntaxError
	var mistyped *json.UnmarshalTypeError
	switch err := json.Unmarshal(text, &r); {
	case r.Schema > Schema:
		return nil, fmt.Errorf("%s has schema %d, and this program reads up to %d; use a newer one", path, r.Schema, Schema)
	case errors.As(err, &syntax):
		return nil, fmt.Errorf("%s:%d: not JSON (%w); %s", path, 1+bytes.Count(text[:syntax.Offset], []byte("\n")), err, cure)
	case errors.As(err, &mistyped) && mistyped.Field != "":
		return nil, fmt.Errorf("%s: %s cannot be this %s; %s", path, mistyped.Field, mistyped.Value, cure)
	case err != nil || r.Schema < 1:
		return nil, fmt.Errorf("%s is not a report; %s", path, cure)
	}
	return &r, nil
}

// readText reads no more than any report can hold, since path may name a world by mistake.
func readText(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	return io.ReadAll(io.LimitReader(textio.NewReader(f), 4<<20))
}
