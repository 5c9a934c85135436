package gltf

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/farfield/farfield/internal/cluster"
	"github.com/farfield/farfield/internal/cook/input/raster"
	"github.com/farfield/farfield/internal/textio"
)

// Limits on one model.
const (
	MaxTriangles = cluster.MaxMeshTriangles // with every instance counted
	MaxDepth     = 1024                     // of the hierarchy
	MaxFileBytes = 1<<32 - 1                // all that a GLB can have
	MaxImageSide = 16384
)

var le = binary.LittleEndian

// A Scene is the default scene of a file as it stands without animation: with its node transforms, instances, skins and
// morph weights applied.
type Scene struct {
	Triangles Triangles
	Materials []Material
	Files     []string // that were read, the model first
	Sought    []string // that were looked for, and are not there under that very name
	Notes     []string // on what was left out
}

// A Triangle winds counter-clockwise seen from its front.
type Triangle struct {
	Corners        [3]Vertex
	Material, Node int32
}

// White is the colour of a vertex that has none.
var White = [4]uint8{255, 255, 255, 255}

// A Vertex is in the file's axes and units.
type Vertex struct {
	Position, Normal [3]float32
	UV               [2]float32 // into the material's first texture, after its transform
	Tangent          [4]int8    // as in assets.Vertex; zero if the mesh has none, or the material no normal texture
	Colour           [4]uint8   // sRGB and alpha; White if the mesh has none
}

type reader struct {
	document
	ctx          context.Context //nolint:containedctx // a reader lives for one call of Read
	scene        Scene
	dir          string
	allowOutside bool
	binary       []byte // the GLB's own buffer
	buffers      map[int][]byte
	views        map[int][]byte // those that had to be decompressed
	accessors    map[int]*accessor
	dracoArrays  map[dracoKey]*accessor
	images       map[int]Texture
	materials    map[int]usedMaterial
	leftOut      []string
	decompressed float64 // bytes in views
}

// Read reads a .gltf or .glb file. The files that it names must lie in or below its folder, unless allowOutside is set.
func Read(ctx context.Context, path string, allowOutside bool) (*Scene, error) {
	data, err := readFile(anywhere{}, path)
	if err != nil {
		return nil, err
	}
	return decode(ctx, data, path, allowOutside)
}

func decode(ctx context.Context, data []byte, path string, allowOutside bool) (*Scene, error) {
	r := &reader{
		ctx: ctx, dir: filepath.Dir(path), allowOutside: allowOutside, scene: Scene{Files: []string{path}},
		buffers: map[int][]byte{}, views: map[int][]byte{}, accessors: map[int]*accessor{}, dracoArrays: map[dracoKey]*accessor{},
		images: map[int]Texture{}, materials: map[int]usedMaterial{},
	}
	if bytes.HasPrefix(data, []byte("glTF")) {
		var err error
		if data, r.binary, err = splitGLB(data); err != nil {
			return nil, err
		}
	}
	if err := r.parse(data); err != nil {
		return nil, err
	}
	if err := r.flatten(); err != nil {
		return nil, err
	}
	if len(r.leftOut) > 0 {
		r.note("left out: " + strings.Join(r.leftOut, ", "))
	}
	return &r.scene, nil
}

func splitGLB(data []byte) (text, buffer []byte, err error) {
	if len(data) < 12 || int64(le.Uint32(data[8:])) > int64(len(data)) {
		return nil, nil, raster.Damaged(fmt.Errorf("it claims more than its %d bytes", len(data)))
	}
	if version := le.Uint32(data[4:]); version != 2 {
		return nil, nil, fmt.Errorf("it is GLB version %d; export it as glTF 2.0", version)
	}
	for rest := data[12:max(le.Uint32(data[8:]), 12)]; len(rest) >= 8; {
		size, kind := int64(le.Uint32(rest)), string(rest[4:8])
		if size > int64(len(rest)-8) {
			return nil, nil, raster.Damaged(fmt.Errorf("its %q chunk claims %d bytes, and %d are left", kind, size, len(rest)-8))
		}
		if kind == "JSON" && text == nil {
			text = rest[8:][:size]
		} else if kind == "BIN\x00" && buffer == nil {
			buffer = rest[8:][:size]
		}
		rest = rest[8+size:]
	}
	return bytes.TrimRight(text, "\x00"), buffer, nil
}

func (r *reader) parse(text []byte) error {
	text, err := io.ReadAll(textio.NewReader(bytes.NewReader(text)))
	if err != nil {
		return err
	}
	if !bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) {
		return errors.New("it is neither glTF nor GLB; export it as glTF 2.0, for instance from Blender")
	}
	err = json.Unmarshal(text, &r.document)
	if _, wrong := errors.AsType[*json.UnmarshalTypeError](err); wrong {
		// glTF lets a whole number be written as 4.0 or 4e0. Written out once more, it is 4.
		var tree any
		if json.Unmarshal(text, &tree) == nil {
			plain, _ := json.Marshal(tree) // it came from JSON
			r.document = document{}
			err = json.Unmarshal(plain, &r.document)
		}
	}
	if v := r.Asset.Version; v != "" && !strings.HasPrefix(v, "2") {
		return fmt.Errorf("it is glTF %.10s; export it as glTF 2.0", v)
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return invalidf("line %d: %w", 1+bytes.Count(text[:min(syntax.Offset, int64(len(text)))], []byte("\n")), err)
	} else if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return invalidf("its %s cannot be a %s", wrong.Field, wrong.Value)
	} else if err != nil {
		return invalidf("%w", err)
	}
	return r.checkExtensions()
}
