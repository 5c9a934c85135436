package main

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"image/png"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cli"
	"github.com/farfield/farfield/internal/cook/inspect"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// call runs cook, and wants an exit code.
func call(t *testing.T, code int, args ...string) (stdout, stderr string) {
	t.Helper()
	var out, err strings.Builder
	if got := program().Run(t.Context(), args, cli.Streams{Out: &out, Err: &err}); got != code {
		t.Fatalf("cook %s: exit %d, want %d\n%s%s", strings.Join(args, " "), got, code, &out, &err)
	}
	return out.String(), err.String()
}

func write(t *testing.T, path string, data []byte) {
	t.Helper()
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
}

func decode[T any](text string) (value T) {
	return *must(&value, json.Unmarshal([]byte(text), &value))
}

// ramp moves into a new folder, and cooks ramp.r32 there to ramp.ffw: 81×41 samples, 10 m by 5 m apart, that rise by
// one metre with each column and by two with each row, from -20 m.
func ramp(t *testing.T) {
	t.Chdir(t.TempDir())
	var heights []float32
	for i := range 81 * 41 {
		heights = append(heights, float32(i%81+2*(i/81)-20))
	}
	write(t, "ramp.r32", must(binary.Append(nil, binary.LittleEndian, heights)))
	if out, err := call(t, 0, "build", "ramp.r32", "--raw-size", "81x41", "--spacing", "10,5", "-o", "ramp.ffw"); out != "" || !strings.Contains(err, "Cooked ramp.ffw") {
		t.Fatalf("stdout %q, stderr %q", out, err)
	}
}

func TestBuildInspectProbeVerify(t *testing.T) {
	ramp(t)
	if out, _ := call(t, 0, "probe", "ramp.ffw", "0,0", "15, 2.5", "800.2,200", "-0.1,5"); out != "-20.000\n-17.500\n140.000\n-18.000\n" {
		t.Errorf("the probes are\n%s", out)
	}
	out, _ := call(t, 0, "inspect", "ramp.ffw", "--json", "--map", "Map.PNG")
	fields := decode[map[string]json.RawMessage](out)
	if got := strings.Join(slices.Sorted(maps.Keys(fields)), " "); got != "buildings bytes cells clusters credits fine_tiles format height_m impostors models objects places proxies samples size_m spacing_m textures voids zones" {
		t.Errorf("the fields are %s", got)
	}
	for name, want := range map[string]string{"samples": "[81, 41]", "spacing_m": "[10, 5]", "size_m": "[800, 200]", "height_m": "[-20, 140]", "models": "[]", "format": "2"} {
		if string(fields[name]) != want {
			t.Errorf("%s is %s, want %s", name, fields[name], want)
		}
	}
	if b := decode[map[string]int64](string(fields["bytes"])); len(b) != 4 || b["file"] != must(os.Stat("ramp.ffw")).Size() || b["terrain"] <= 0 || b["gpu"] <= b["file"] {
		t.Errorf("the bytes are %v", b)
	}
	if m := must(png.DecodeConfig(bytes.NewReader(must(os.ReadFile("Map.PNG"))))); m.Width != 2048 || m.Height != 512 {
		t.Errorf("the map is %dx%d", m.Width, m.Height)
	}
	if out, _ := call(t, 0, "inspect", "ramp.ffw"); !strings.Contains(out, "81 x 41 samples, 10 x 5 m apart, from -20 to 140 m") {
		t.Errorf("the summary is\n%s", out)
	}
	if out, _ := call(t, 0, "verify", "ramp.ffw"); !strings.Contains(out, "is whole") {
		t.Errorf("verify says %q", out)
	}
}

func TestSample(t *testing.T) {
	t.Chdir(t.TempDir())
	call(t, 0, "sample", "tiny", "--seed", "0", "--textures", "24", "-o", "tiny.ffw")
	call(t, 0, "verify", "tiny.ffw")
	out, _ := call(t, 0, "inspect", "tiny.ffw", "--json", "--map", "map.png")
	s := decode[inspect.Summary](out)
	if s.Textures != 24 || len(s.Models[0].Triangles) < 3 || s.Models[0].Triangles[0] <= s.Models[0].Triangles[2] {
		t.Errorf("it has %d textures, and the model %+v", s.Textures, s.Models[0])
	}
	town := s.Places["town"]
	scale := inspect.MapSide / s.Size[0]
	if r, g, b, _ := must(png.Decode(bytes.NewReader(must(os.ReadFile("map.png"))))).At(int(town[0]*scale), int(town[1]*scale)).RGBA(); r&g&b != 0xffff {
		t.Error("the map does not mark the town")
	}
	out, _ = call(t, 0, "inspect", "tiny.ffw", "--cell", fmt.Sprintf("%d,%d", int(town[0]/256), int(town[1]/256)))
	cell := decode[inspect.Cell](out)
	if len(cell.Objects) == 0 {
		t.Fatal("the town is empty")
	}
	for _, o := range cell.Objects {
		if x, z := o.Position[0]-cell.Origin[0], o.Position[2]-cell.Origin[1]; min(x, z) < 0 || max(x, z) > cell.Size || o.Model == "" {
			t.Fatalf("%+v is not in the cell at %v", o, cell.Origin)
		}
	}
}

func TestVerifyNamesWhatIsDamaged(t *testing.T) {
	t.Chdir(t.TempDir())
	whole := must(os.ReadFile(filepath.Join(root, "assets/testdata/format1.ffw")))
	write(t, "w.ffw", whole)
	w := must(assets.Open("w.ffw"))
	blocks := map[string]assets.Block{
		`model "sign"`: w.Models[0].Collision, `texture "fine" mip 1`: w.Textures[1].Mips[1], "texture tails 0": w.Tails[0],
		"page index 1/0/0": w.IndexBlock(assets.Address{Table: assets.Pages, Level: 1}), "impostors 0": w.Impostors[0],
	}
	for _, a := range []assets.Address{{X: 1}, {Table: assets.Pages, X: 1}, {Table: assets.Cells, X: 1}, {Table: assets.Proxies, Level: 1}} {
		blocks[a.String()] = must(w.Lookup(a)).Block
	}
	must(0, w.Close())
	call(t, 0, "verify", "w.ffw")
	all := slices.Clone(whole)
	for name, b := range blocks {
		one := slices.Clone(whole)
		one[b.Offset+1]++
		all[b.Offset+1]++
		write(t, "w.ffw", one)
		if out, err := call(t, 1, "verify", "w.ffw"); out != name+": damaged: the checksum does not match\n" || !strings.Contains(err, name) {
			t.Errorf("%s: stdout %q, stderr %q", name, out, err)
		}
	}
	write(t, "w.ffw", all)
	if out, err := call(t, 1, "verify", "w.ffw"); strings.Count(out, "\n") != 9 || !strings.Contains(err, "has 9 faults") {
		t.Errorf("stdout %q, stderr %q", out, err)
	}
}

func TestMistakesGetAShortMessageAndCostNothing(t *testing.T) {
	ramp(t)
	world, heights := must(os.ReadFile("ramp.ffw")), must(os.ReadFile("ramp.r32"))
	write(t, "cut.ffw", world[:len(world)/2])
	must(0, os.Link("ramp.r32", "link.ffw"))
	for _, c := range []struct {
		code       int
		args, want string
	}{
		{2, "", "expected one of"},
		{2, "build ramp.r32", "--output"},
		{2, "build ramp.r32 -o ./ramp.r32", "would overwrite"},
		{2, "build ramp.r32 --raw-size 81x41 -o link.ffw", "would overwrite the input ramp.r32"},
		{2, "sample tiny -o ramp.r32", "not a world"},
		{2, "build ramp.r32 --spacing 0 -o ramp.ffw", "--spacing"},
		{1, "build none.hgt -o ramp.ffw", "none.hgt"},
		{1, "build ramp.r32 -o no/w.ffw", "does not exist"},
		{1, "sample tiny -o .", "is a folder"},
		{2, "sample huge -o w.ffw", "tiny"},
		{2, "sample tiny --km -3 -o w.ffw", "-3"},
		{2, "inspect sample:huge", "tiny, default and large"},
		{1, "inspect none.ffw", "check the path"},
		{1, "inspect ramp.r32", "not a Farfield world"},
		{1, "verify cut.ffw", "truncated"},
		{2, "inspect ramp.ffw --cell 4,0", "from 0,0 to 3,0"},
		{2, "inspect ramp.ffw --cell 4", "like 3,12"},
		{2, "inspect ramp.ffw --map ramp.ffw", "would overwrite"},
		{1, "inspect ramp.ffw --map no/m.png", "cannot be written"},
		{2, "probe ramp.ffw", "x,z"},
		{2, "probe ramp.ffw 1,2 3", "not a point"},
		{2, "probe ramp.ffw 1,nan", "not a point"},
		{2, "probe ramp.ffw 1,2 900,0", "spans 0,0 to 800,200"},
	} {
		if out, err := call(t, c.code, strings.Fields(c.args)...); out != "" || !strings.Contains(err, c.want) || strings.Count(err, "\n") > 2 {
			t.Errorf("cook %s: stdout %q, stderr %q; want %q", c.args, out, err, c.want)
		}
	}
	if len(must(os.ReadDir("."))) != 4 || !bytes.Equal(must(os.ReadFile("ramp.ffw")), world) || !bytes.Equal(must(os.ReadFile("ramp.r32")), heights) {
		t.Error("a file was changed, or one was left behind")
	}
}

var root = must(filepath.Abs("../.."))

func TestThePyreneesMatchTheirSource(t *testing.T) {
	data := filepath.Join(root, "../shared/data")
	text, err := os.ReadFile(filepath.Join(data, "expected.json"))
	if err != nil {
		t.Skip("needs real terrain in ../shared/data")
	}
	type facts struct {
		Spacing [2]float64 `json:"pixel_spacing_m"`
		Voids   int64      `json:"nodata_count"`
		Probes  [][3]float64
	}
	want := decode[struct{ Heightmaps map[string]facts }](string(text)).Heightmaps["heightmaps/N42E001.hgt"]
	world := filepath.Join(t.TempDir(), "pyrenees.ffw")
	call(t, 0, "build", filepath.Join(data, "heightmaps/N42E001.hgt"), "--texel-size", "100", "-o", world)
	if out, _ := call(t, 0, "inspect", world, "--json"); decode[inspect.Summary](out).Voids != want.Voids || len(want.Probes) == 0 {
		t.Errorf("want %d voids in\n%s", want.Voids, out)
	}
	for _, p := range want.Probes {
		out, _ := call(t, 0, "probe", world, fmt.Sprintf("%f,%f", p[0]*want.Spacing[0], p[1]*want.Spacing[1]))
		got := must(strconv.ParseFloat(strings.TrimSpace(out), 64))
		if void := p[2] == -32768; void && (got < 349 || got > 3100) || !void && math.Abs(got-p[2]) > 0.05 {
			t.Errorf("the probe %v gives %g", p, got)
		}
	}
}
