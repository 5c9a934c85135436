package farfield_test

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/farfield/farfield"
	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/input/fixture"
	"github.com/farfield/farfield/scene"
	"github.com/farfield/farfield/streamer"
)

var everyEdit = flag.Bool("everyedit", false, "compare with a fresh engine after each edit, in the lit view, and not only after some")

const draftManifest = `
[terrain]
heightmap = "hills.asc"
spacing = 4
cell_size = 64
texel_size = 1

[[road]]
points = [[20, 250], [250, 215], [490, 250]]
width = 6

[[material]]
name = "yard"
mask = "yard.png"
texture = "tiles.png"
texture_size = 2

[[model]]
name = "pine"
file = "pine.gltf"
[[model]]
name = "hut"
file = "hut.gltf"
[[model]]
name = "sign"
file = "sign.glb"
# more models

[[place]]
id = "lodge"
model = "hut"
at = [240, 200]
[[place]]
model = "sign"
at = [250, 226]
scale = 4
# more places

[[scatter]]
name = "woods"
model = "pine"
density = 60
region = [[0, 0], [512, 0], [512, 190], [0, 190]]
`

// A draft is a small world under construction, in a folder.
type draft struct {
	*testing.T
	folder, text string
}

func newDraft(t *testing.T) *draft {
	t.Setenv("FARFIELD_CACHE", t.TempDir())
	d := &draft{T: t, folder: t.TempDir(), text: draftManifest}
	for _, name := range []string{"pine.gltf", "hut.gltf"} {
		fixture.Write(t, d.folder, name, must(os.ReadFile(filepath.Join("examples", "island", name))))
	}
	d.shape(0)
	d.draw("tiles.png", func(x, z int) uint8 { return uint8((x/16 + z/16) % 2 * 200) })
	d.draw("yard.png", func(x, z int) uint8 { return uint8(255 * max(1-max(x-31, 31-x, z-29, 29-z)/2, 0)) })
	d.paint("sign.glb", 128, 0)
	d.replace("", "")
	return d
}

// shape writes the heightmap, with a mound of some metres in view.
func (d *draft) shape(mound float64) {
	text := []byte("ncols 129\nnrows 129\nxllcorner 0\nyllcorner 0\ncellsize 4\n")
	for i := range 129 * 129 {
		x, z := float64(i%129), float64(i/129)
		text = fmt.Appendf(text, "%.2f ", 20+x/4+3*math.Sin(x/7)*math.Cos(z/5)+mound*max(1-math.Hypot(x-68, z-54)/4, 0))
	}
	fixture.Write(d, d.folder, "hills.asc", text)
}

// draw writes a grey picture.
func (d *draft) draw(file string, at func(x, z int) uint8) {
	picture, encoded := image.NewGray(image.Rect(0, 0, 64, 64)), new(bytes.Buffer)
	for i := range picture.Pix {
		picture.Pix[i] = at(i%64, i/64)
	}
	check(png.Encode(encoded, picture))
	fixture.Write(d, d.folder, file, encoded.Bytes())
}

// paint writes a model that is a square with a picture on it.
func (d *draft) paint(file string, side int, blue uint8) {
	picture := image.NewNRGBA(image.Rect(0, 0, side, 128))
	for i := range side * 128 {
		picture.SetNRGBA(i%side, i/side, color.NRGBA{uint8(i % side * 4), uint8(i / side * 2), blue, 255})
	}
	var g fixture.GLTF
	g.Quad(fixture.JSON{"pbrMetallicRoughness": fixture.JSON{"baseColorTexture": fixture.JSON{"index": g.Texture(picture, 10497)}, "metallicFactor": 0}}, 1)
	fixture.Write(d, d.folder, file, g.Binary())
}

func (d *draft) replace(old, now string) {
	if !strings.Contains(d.text, old) {
		d.Fatalf("the manifest has no %q", old)
	}
	d.text = strings.Replace(d.text, old, now, 1)
	fixture.Write(d, d.folder, "world.toml", d.text)
}

func (d *draft) cook() farfield.World {
	return must(farfield.OpenWorld(d.Context(), filepath.Join(d.folder, "world.toml"), io.Discard))
}

func (d *draft) open(o farfield.Options) *farfield.Engine {
	o.Width, o.Height, o.FixedClock, o.Log = 160, 90, true, func(message string) {
		if !strings.HasPrefix(message, "still ") { // as it says on a busy machine
			d.Errorf("the engine said: %s", message)
		}
	}
	o.Settings = farfield.DefaultSettings()
	o.Settings.LoadRadius = 160
	if !*everyEdit {
		o.Settings.View = farfield.ViewAlbedo
	}
	w := d.cook()
	e := must(farfield.New(w, o))
	d.Cleanup(func() { _, _ = e.Close(), w.Close() })
	return e
}

var overDraft = farfield.Camera{Position: mgl64.Vec3{252, 43, 240}, Pitch: -10}

func settledOn(e *farfield.Engine, camera farfield.Camera) []byte {
	check(e.Settle(camera))
	return must(e.Picture()).(*image.RGBA).Pix
}

// loads counts the items that have been loaded, by the names of their kinds.
func loads(e *farfield.Engine) map[string]int64 {
	s, counts := e.Streamer(), map[string]int64{}
	for kind := range len(s.DecodeTimes()) {
		counts[s.Name(streamer.Kind(kind))] = s.Counts(streamer.Kind(kind)).Loaded
	}
	return counts
}

func differingPixels(a, b []byte) (n int) {
	for i := 0; i < len(a); i += 4 {
		if !bytes.Equal(a[i:i+3], b[i:i+3]) {
			n++
		}
	}
	return n
}

func TestAReloadedWorldLooksAsIfItHadBeenOpened(t *testing.T) {
	d := newDraft(t)
	e := d.open(farfield.Options{})
	before, paged := settledOn(e, overDraft), false
	for _, c := range []struct {
		name     string
		edit     func()
		most     map[string]int64 // loads of these kinds, until the picture has settled
		fresh    bool             // it is always compared with a fresh engine
		restarts bool
	}{
		{name: "a moved object", edit: func() { d.replace("[240, 200]", "[244, 203]") }, most: map[string]int64{"tile": 0, "page": 0, "cell": 1, "proxy": 4, "cluster page": 1, "mip": 0}},
		{name: "an object in an empty cell", edit: func() { d.replace("# more places", "[[place]]\nmodel = 'hut'\nat = [264, 214]\n# more places") }, most: map[string]int64{"tile": 0, "cell": 1, "mip": 0}},
		{name: "a repainted texture", edit: func() { d.paint("sign.glb", 128, 250) }, most: map[string]int64{"tile": 0, "page": 0, "cell": 0, "mip": 2}},
		{name: "a larger model", edit: func() { d.replace(`file = "hut.gltf"`, "file = 'hut.gltf'\nscale = 1.3") }, most: map[string]int64{"tile": 0, "cell": 2, "mip": 0}},
		{name: "a moved road", edit: func() { d.replace("[250, 215]", "[250, 219]") }, most: map[string]int64{"mip": 0}},
		{name: "another picture on the ground", edit: func() { d.draw("tiles.png", func(x, _ int) uint8 { return uint8(x / 32 * 200) }) }, most: map[string]int64{"tile": 0, "cell": 0, "proxy": 0}},
		{name: "another mask", edit: func() {
			d.draw("yard.png", func(x, z int) uint8 { return uint8(255 * max(1-max(x-32, 32-x, z-29, 29-z)/2, 0)) })
		}, most: map[string]int64{"tile": 0, "cell": 0, "proxy": 0}},
		{name: "a mound", edit: func() { d.shape(4) }, most: map[string]int64{"tile": 8, "cell": 2, "mip": 0}},
		{name: "a new summit, in the morning", edit: func() { d.shape(40); d.replace("[[road]]", "[sun]\ntime = '09:30'\n[[road]]") }, most: map[string]int64{"tile": 8, "cell": 2, "cluster page": 0}},
		{name: "a new model with a paged texture", edit: func() {
			d.paint("mural.glb", 2048, 90)
			d.replace("# more models", "[[model]]\nname = 'mural'\nfile = 'mural.glb'")
			d.replace("# more places", "[[place]]\nmodel = 'mural'\nat = [253, 233]\nscale = [400, 20, 1]")
		}, most: map[string]int64{"tile": 0}},
		{name: "a repainted paged texture", edit: func() { d.paint("mural.glb", 2048, 200) }, most: map[string]int64{"tile": 0, "cell": 0}, fresh: true},
		{name: "larger cells", edit: func() { d.replace("cell_size = 64", "cell_size = 128"); d.replace("[244, 203]", "[240, 200]") }, fresh: true, restarts: true},
	} {
		c.edit()
		loaded := loads(e)
		done := must(e.Reload(d.cook()))
		check(e.ExactFrame(overDraft))
		first := slices.Clone(must(e.Picture()).(*image.RGBA).Pix)
		after := settledOn(e, overDraft)
		check(e.Audit())
		edited, late := differingPixels(before, after), differingPixels(first, after)
		if done.Restarted != c.restarts || edited == 0 {
			t.Errorf("%s: %+v, and %d pixels changed", c.name, done, edited)
		}
		// A pixel that the edit leaves alone must be right in the very next frame.
		flashed := 0
		for i := 0; i < len(after) && !c.restarts; i += 4 {
			if bytes.Equal(before[i:i+3], after[i:i+3]) && !bytes.Equal(first[i:i+3], after[i:i+3]) {
				flashed++
			}
		}
		if flashed > edited/20 {
			t.Errorf("%s: %d pixels flashed beside the %d that changed", c.name, flashed, edited)
		}
		now := loads(e)
		for kind := range now {
			now[kind] -= loaded[kind]
			if most, limited := c.most[kind]; limited && now[kind] > most {
				t.Errorf("%s: %d loads of the kind %q, and at most %d differ", c.name, now[kind], kind, most)
			}
		}
		maps.DeleteFunc(now, func(_ string, n int64) bool { return n == 0 })
		if now["texture page"] > 0 {
			paged = true
		}
		t.Logf("%s: %d pixels changed, %d late, %d flashed; loaded %v", c.name, edited, late, flashed, now)
		if c.fresh || *everyEdit {
			fresh := d.open(farfield.Options{})
			if n := differingPixels(after, settledOn(fresh, overDraft)); n > 0 {
				t.Errorf("%s: %d pixels differ from those of a fresh engine", c.name, n)
			}
			check(fresh.Close())
		}
		before = after
	}
	if !paged {
		t.Error("no page of a texture was ever loaded")
	}
}

func TestAReloadKeepsWhatTheProgramAndThePlayerHaveMade(t *testing.T) {
	d := newDraft(t)
	e := d.open(farfield.Options{})
	e.Add(must(e.NewModel("banner", striped(64))), farfield.Transform{Position: mgl64.Vec3{250, 41, 234}})
	source := must(e.AddSource(mgl64.Vec3{30, 0, 30}, 10))
	check(e.Settle(overDraft))
	lodge := e.Scene().Entities(240, 200, 1)[0]
	untilLoaded := func(edit func() (scene.Edit, error)) scene.Edit {
		for {
			if made, err := edit(); err != scene.ErrLoading { //nolint:errorlint // it is not wrapped
				return must(made, err)
			}
			check(e.Stream(overDraft))
		}
	}
	placed := untilLoaded(func() (scene.Edit, error) { return e.Scene().Place("pine", 258, 222, 0, 1) })
	untilLoaded(func() (scene.Edit, error) { return e.Scene().Move(lodge.ID, 262, 205) })
	want := settledOn(e, overDraft)
	for _, edit := range [][2]string{{"[240, 200]", "[140, 300]"}, {"[terrain]", "[world]\nid = 'draft'\n[terrain]"}} {
		d.replace(edit[0], edit[1])
		done := must(e.Reload(d.cook()))
		if n := differingPixels(want, settledOn(e, overDraft)); n > 0 || !source.Ready() {
			t.Errorf("after %+v, %d pixels differ, and the source is ready: %v", done, n, source.Ready())
		}
		if must(e.Scene().Entity(lodge.ID)).Position[0] != 262 || !must(e.Scene().Entity(placed.ID)).Placed {
			t.Errorf("after %+v, a change is lost", done)
		}
	}
}

func TestAWorldThatCannotBeShownLeavesTheOldOne(t *testing.T) {
	d := newDraft(t)
	w := d.cook()
	defer func() { check(w.Close()) }()
	e := start(t, w, farfield.Options{FixedClock: true, Settings: farfield.Settings{View: farfield.ViewClay}})
	want := settledOn(e, overDraft)
	d.shape(4)
	next := d.cook()
	file := must(os.ReadFile(next.Path()))
	file[must(next.Lookup(assets.Address{Table: assets.Tiles, Level: next.Levels(assets.Tiles) - 1})).Offset]++
	check(next.Close())
	_, err := e.Reload(must(farfield.OpenWorld(t.Context(), fixture.Write(t, d.folder, "damaged.ffw", file), nil)))
	fixture.WantError(t, err, "cannot be shown")
	if !bytes.Equal(settledOn(e, overDraft), want) || e.World() != w {
		t.Errorf("it shows %s, or another picture", e.World().Name)
	}
}

// A reload may come while reads are under way, items are half integrated and a selection is running.
func TestReloadsInMidFlightLeaveNoTrace(t *testing.T) {
	d := newDraft(t)
	versions := d.versions()
	settings := farfield.DefaultSettings()
	settings.View, settings.LoadRadius = farfield.ViewAlbedo, 100
	e := start(t, must(farfield.OpenWorld(t.Context(), versions[0], nil)), farfield.Options{
		Settings: settings, Drive: streamer.Drive{Rate: 20e6, Seek: time.Millisecond},
	})
	defer func(first farfield.World) { check(first.Close()) }(e.World())
	check(e.Resize(64, 36))
	want := settledOn(e, overDraft)
	for i := 1; i <= 8; i++ {
		elsewhere := farfield.Camera{Position: mgl64.Vec3{float64(i * 190 % 500), 60, float64(i * 310 % 500)}, Yaw: float64(i * 100), Pitch: -30}
		for range i {
			check(errors.Join(e.Frame(elsewhere), e.Audit()))
		}
		must(e.Reload(must(farfield.OpenWorld(t.Context(), versions[i%2], nil))))
	}
	if n := differingPixels(want, settledOn(e, overDraft)); n > 0 || e.Streamer().Stats().IO.Retries > 0 {
		t.Errorf("%d pixels differ, after %+v", n, e.Streamer().Stats().IO)
	}
}

// versions returns the files of the draft as it is, with other ground, models and textures, and with another shape.
func (d *draft) versions() (files []string) {
	for i, edit := range []func(){func() {}, func() {
		d.shape(40)
		d.paint("more.glb", 64, 9)
		d.replace("# more models", "[[model]]\nname = 'more'\nfile = 'more.glb'")
		d.replace("# more places", "[[place]]\nmodel = 'more'\nat = [253, 233]")
	}, func() { d.replace("cell_size = 64", "cell_size = 128") }} {
		edit()
		w := d.cook()
		files = append(files, fixture.Write(d, d.folder, fmt.Sprint(i, ".ffw"), must(os.ReadFile(w.Path()))))
		check(w.Close())
	}
	return files
}

func TestAProgramFollowsAManifest(t *testing.T) {
	d := newDraft(t)
	w := d.cook()
	defer func() { check(w.Close()) }()
	watcher := must(farfield.Watch(w))
	defer watcher.Close()
	next := func() (farfield.World, error) {
		for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
			if world, changed, err := watcher.Poll(); changed {
				return world, err
			}
		}
		panic("no change was noticed")
	}
	d.replace("width = 6", "widht = 6")
	fixture.WantError(t, errOf(next()), "world.toml:", "widht")
	d.replace("widht = 6", "width = 6\n[places]\nhere = [1, 2]")
	if mended := must(next()); mended.Places["here"] != [2]float64{1, 2} || mended.Name != w.Name || mended.Close() != nil {
		t.Errorf("got %s, with %v", mended.Name, mended.Places)
	}
	if errOf(farfield.Watch(farfield.World{World: w.World, Name: "sample"})) == nil {
		t.Error("a sample can be watched")
	}
}
