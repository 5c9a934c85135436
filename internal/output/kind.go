package output

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"regexp"
)

// A Kind is a sort of output. A file may be replaced by a new output of the kind that it already holds.
type Kind struct {
	Name string // for messages, with its article: "a screenshot"
	// Recognise reports whether a file's content, which is not empty, is that of this kind of output.
	Recognise func(content *io.SectionReader) bool
	// Accumulates says that a new output keeps all that the old one held. It may then replace an input of the run that is of its kind.
	Accumulates bool

	suffix string // that its name must have, if any
	seeks  bool   // it is not written in order, so it cannot go into a pipe
}

// The kinds of output. The pictures are in png.go.
var (
	World    = &Kind{Name: "a world", Recognise: Begins(`.FFWLD\r\n`), seeks: true}
	Journal  = &Kind{Name: "the journal of a bake", Recognise: Begins(`(?s).{2,8}\d+ [0-9a-f]{80} `), seeks: true}
	Report   = &Kind{Name: "a report", Recognise: Begins(`\{\s*"schema": \d+,\s*"partial": `)}
	Sweep    = &Kind{Name: "a sweep", Recognise: Begins(`\[\s*(\]\s*$|\{\s*"vram": \d+,\s*"psnr_db": )`)}
	Pipeline = &Kind{Name: "a pipeline report", Recognise: Begins(`\{"world":".*","device":".*","cold":`)}
	Frames   = &Kind{Name: "a table of frames", Recognise: Begins(`frame,t,x,y,z,yaw,pitch,frame_ms,`)}
	Trace    = &Kind{Name: "a trace", Recognise: Begins(`\{"displayTimeUnit":"ms","otherData":\{"dropped_events":`)}
	Page     = &Kind{Name: "a report page", Recognise: Begins(`(?s)<!doctype html>.*href="data:,">\s*<title>Farfield `)}
	Plan     = &Kind{Name: "the plan of a cook", Recognise: Begins(`\{\s*"cook_program": `)}
	Shard    = &Kind{Name: "the record of a shard", Recognise: Begins(`\{\s*"cook_plan": `)}
	ZoneMap  = &Kind{Name: "a map of zones", Recognise: Begins(`<!doctype html>\s*<meta charset="utf-8">\s*<title>Zones of `), suffix: ".html"}
	Capture  = &Kind{Name: "a RenderDoc capture", Recognise: Begins(`RDOC\x00`)}
	Profile  = &Kind{Name: "a profile", Recognise: isProfile}

	// A recording writes its first time as 0e0. That tells it from other paths, and is still a number to any reader of CSV.
	Recording = &Kind{Name: "a recorded flight", Recognise: Begins(`t,x,y,z,yaw,pitch\n0e0,`)}

	// A save checks its own files, and sets aside any that it cannot read instead of replacing them.
	Save = &Kind{Name: "part of a save", Recognise: func(*io.SectionReader) bool { return true }}
)

// Begins returns a test of whether a file's first 4 KiB begin with a match of a regular expression.
func Begins(pattern string) func(*io.SectionReader) bool {
	return func(content *io.SectionReader) bool {
		return regexp.MustCompile(`^(?:` + pattern + `)`).Match(readAt(content, 0, 4096))
	}
}

// readAt returns as many of n bytes as can be read.
func readAt(content *io.SectionReader, offset int64, n int) []byte {
	data := make([]byte, n)
	n, _ = content.ReadAt(data, offset)
	return data[:n]
}

// isProfile looks for the entry in a pprof file's table of strings that names its unit or its first value.
func isProfile(content *io.SectionReader) bool {
	unzipped, err := gzip.NewReader(content)
	if err != nil {
		return false
	}
	data, _ := io.ReadAll(io.LimitReader(unzipped, 64<<20))
	return bytes.Contains(data, []byte("\x32\x0bnanoseconds")) || bytes.Contains(data, []byte("\x32\x0dalloc_objects"))
}

// Depth returns the kind of a depth file of so many pixels. Such a file has no header, and raw float32 heights look
// much like one. So a file counts only if all its values are distances, and it either shows sky or has that very size.
func Depth(pixels int) *Kind {
	const nearest, farthest = 1e-3, 1e9 // metres
	return &Kind{Name: "a depth file", Recognise: func(content *io.SectionReader) bool {
		values, sky := bufio.NewReader(content), false
		var value [4]byte
		for {
			if _, err := io.ReadFull(values, value[:]); err != nil {
				return errors.Is(err, io.EOF) && (sky || content.Size() == 4*int64(pixels))
			}
			metres := float64(math.Float32frombits(binary.LittleEndian.Uint32(value[:])))
			if math.IsInf(metres, 1) {
				sky = true
			} else if plausible := metres >= nearest && metres <= farthest; !plausible {
				return false
			}
		}
	}}
}
