package cook

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"image"
	"io"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/input"
	"github.com/farfield/farfield/internal/cook/input/fixture"
	"github.com/farfield/farfield/internal/cook/inspect"
	"github.com/farfield/farfield/internal/cook/step"
)

// A level is a manifest and its files, as a user edits them. It is a long strip, so that it has several regions of every kind, and levels
// of tiles whose quads are larger than a block, for few samples and texels.
type level struct {
	dir     string
	heights []int16
	mask    []byte
	shade   [4]uint8 // of the ground's texture, and of the models'
	size    float32  // of the tree
	objects [][3]int // model, x, z
	road    [][2]int
	pad     [3]int // x, z, and its height or 0
	density int
	colour  int
	water   bool
	bumps   uint8 // the shade of the material's normal map, or 0 for none
	repeat  int   // metres that its textures cover
	extra   bool  // there is a further model, before the others
}

const (
	levelWidth, levelDepth = 700, 24 // samples, 6 m apart
	maskWidth              = 256
	levelMetres            = (levelWidth - 1) * 6
)

var levelModels = []string{"tree", "cart", "well", "stall"}

func newLevel(dir string) *level {
	l := &level{
		dir: dir, mask: make([]byte, maskWidth*4), size: 6, repeat: 30, density: 40, pad: [3]int{1200, 60}, colour: 0xb9a558, shade: [4]uint8{1, 2, 3, 4},
		objects: [][3]int{{1, 900, 20}, {2, 905, 30}, {3, 910, 25}, {0, 3000, 100}}, road: [][2]int{{100, 40}, {700, 90}, {1500, 50}, {2100, 80}},
	}
	for i := range levelWidth * levelDepth {
		l.heights = append(l.heights, int16(hills(i%levelWidth, i/levelWidth)/3))
	}
	for i := range 4 * 40 {
		l.mask[i/40*maskWidth+70+i%40] = uint8(100 + i)
	}
	return l
}

func shaded(shade uint8) *image.Gray {
	picture := image.NewGray(image.Rect(0, 0, 32, 32))
	for i := range picture.Pix {
		picture.Pix[i] = shade*40 + uint8(noise(i, int(shade))%30)
	}
	return picture
}

// save writes the files, and returns the manifest's recipe.
func (l *level) save(t testing.TB) Recipe {
	fixture.Write(t, l.dir, "h.tif", fixture.TIFF(fixture.LE, levelWidth, levelDepth, l.heights, fixture.Place(32631, 5e5, 5e6, 6)))
	fixture.Write(t, l.dir, "mask.png", fixture.PNG(maskWidth, 4, 8, 0, l.mask))
	fixture.Write(t, l.dir, "soil.png", fixture.PNG(32, 32, 8, 0, shaded(l.shade[0]).Pix))
	text := "[terrain]\nheightmap = 'h.tif'\ncell_size = 64\ntexel_size = 1.8\n"
	if l.water {
		text += "water_level = -3\n"
	}
	text += fmt.Sprintf("[[material]]\nname = 'soil'\nmask = 'mask.png'\ntexture = 'soil.png'\ncolour = '#%06x'\n", l.colour)
	text += fmt.Sprintf("texture_size = %d\n", l.repeat)
	if l.bumps > 0 {
		text += "normal = '" + filepath.Base(fixture.Write(t, l.dir, "bumps.png", fixture.PNG(16, 16, 8, 2, shaded(l.bumps).Pix[:3*16*16]))) + "'\n"
	}
	text += "[[road]]\nwidth = 8\npoints = " + strings.ReplaceAll(fmt.Sprint(l.road), " ", ", ") + "\n"
	text += fmt.Sprintf("[[pad]]\nregion = [[%d, %d], [%d, %d]]\n", l.pad[0], l.pad[1], l.pad[0]+30, l.pad[1]+20)
	if l.pad[2] != 0 {
		text += fmt.Sprintf("height = %d\nmargin = 25\n", l.pad[2])
	}
	for i, name := range append([]string{"extra"}, levelModels...) {
		if i == 0 && !l.extra {
			continue
		}
		var g fixture.GLTF
		size := float32(2)
		if name == "tree" {
			size = l.size
		}
		g.Quad(fixture.JSON{"pbrMetallicRoughness": fixture.JSON{"baseColorTexture": fixture.JSON{"index": g.Texture(shaded(l.shade[1+i%3]), 10497)}}}, 1)
		positions, _, indices := fixture.Sphere(3)
		for k := range positions {
			positions[k] *= size
		}
		g.Mesh(fixture.JSON{"attributes": fixture.JSON{"POSITION": g.Floats(3, positions...)}, "indices": g.Indices(indices...)})
		fixture.Write(t, l.dir, name+".glb", g.Binary())
		text += fmt.Sprintf("[[model]]\nname = '%s'\nfile = '%[1]s.glb'\n", name)
	}
	for _, o := range l.objects {
		text += fmt.Sprintf("[[place]]\nmodel = '%s'\nat = [%d, %d]\n", levelModels[o[0]], o[1], o[2])
	}
	text += fmt.Sprintf("[[scatter]]\nname = 'wood'\nmodel = 'tree'\ndensity = %d\nslope = [0, 30]\nalign = 0.5\n", l.density)
	text += "[[scatter]]\nname = 'orchard'\nmodel = 'tree'\ndensity = 50\nmaterial = 'soil'\n"
	return Recipe{Inputs: []string{fixture.Write(t, l.dir, "world.toml", text)}}
}

// edits each change a level in one way, with numbers from 0 to below n that pick gives.
var edits = map[string]func(l *level, pick func(n int) int){
	"move an object": func(l *level, pick func(int) int) {
		o := &l.objects[pick(len(l.objects))]
		o[1], o[2] = pick(levelMetres), pick(130)
	},
	"nudge an object": func(l *level, pick func(int) int) { l.objects[pick(len(l.objects))][2] = pick(60) },
	"add an object": func(l *level, pick func(int) int) {
		l.objects = append(l.objects, [3]int{pick(4), pick(levelMetres), pick(130)})
	},
	"move a road point": func(l *level, pick func(int) int) {
		p := &l.road[pick(len(l.road))]
		p[0], p[1] = p[0]+pick(20), 20+pick(90)
	},
	"move a pad": func(l *level, pick func(int) int) { l.pad = [3]int{pick(levelMetres - 30), pick(110), pick(3)} },
	"raise the ground": func(l *level, pick func(int) int) { // near the borders of blocks and regions, or anywhere
		x := []int{505 + pick(14), 150 + pick(8), 80 + pick(12), pick(levelWidth)}[pick(4)]
		l.heights[pick(levelDepth)*levelWidth+x] += int16(1 + pick(3))
	},
	"paint the mask":      func(l *level, pick func(int) int) { l.mask[pick(len(l.mask))] ^= 200 },
	"change a material":   func(l *level, pick func(int) int) { l.colour = pick(1 << 24) },
	"change its texture":  func(l *level, _ func(int) int) { l.shade[0]++ },
	"change its normals":  func(l *level, pick func(int) int) { l.bumps, l.repeat = (l.bumps+1)%3, 2+28*pick(2) },
	"change a texture":    func(l *level, pick func(int) int) { l.shade[1+pick(3)] = uint8(pick(5)) },
	"change a model":      func(l *level, pick func(int) int) { l.size = float32(1 + pick(30)) },
	"add or drop a model": func(l *level, _ func(int) int) { l.extra = !l.extra },
	"change a rule":       func(l *level, pick func(int) int) { l.density = 10 + pick(60) },
	"flood or drain":      func(l *level, _ func(int) int) { l.water = !l.water },
}

// cookIn returns the file that a cook with some cache gives.
func cookIn(ctx context.Context, cache stepCache, r Recipe) ([]byte, result) {
	dir := filepath.Dir(r.Inputs[0])
	o := must(r.open(ctx, dir, cache.dir, func(string) {}, nil))
	done := must(cache.cook(ctx, o.World, filepath.Join(dir, "world.ffw"), nil))
	must(0, o.close())
	return must(os.ReadFile(filepath.Join(dir, "world.ffw"))), done
}

// cookInShards runs the shards in some order.
func cookInShards(ctx context.Context, r Recipe, order []int) []byte {
	dir := filepath.Join(filepath.Dir(r.Inputs[0]), "plan")
	must(r.Plan(ctx, dir, len(order), io.Discard, nil))
	for _, number := range order {
		must(0, must(OpenPlan(dir)).Shard(ctx, number, io.Discard))
	}
	must(0, must(OpenPlan(dir)).Merge(ctx, dir+".ffw", io.Discard, nil))
	return must(os.ReadFile(dir + ".ffw"))
}

func newCache(t testing.TB) stepCache { return stepCache{t.TempDir(), 1 << 30} }

var (
	editCount = flag.Int("edits", len(edits), "how many random edits to cook")
	editSeed  = flag.Uint64("edit-seed", 1, "the seed of the edits")
)

// Each edit goes on from the last, since what matters is a cache with a long history. All kinds come up before any does so again.
func TestIncrementalShardedAndCleanCooksGiveTheSameFile(t *testing.T) {
	l, cache, dice := newLevel(t.TempDir()), newCache(t), rand.New(rand.NewPCG(*editSeed, 0))
	kinds := slices.Sorted(maps.Keys(edits))
	cookIn(t.Context(), cache, l.save(t))
	for i := range *editCount {
		if i%len(kinds) == 0 {
			dice.Shuffle(len(kinds), reflect.Swapper(kinds))
		}
		kind := kinds[i%len(kinds)]
		edits[kind](l, dice.IntN)
		r := l.save(t)
		clean, _ := cookIn(t.Context(), stepCache{}, r)
		if again, _ := cookIn(t.Context(), cache, r); !bytes.Equal(again, clean) {
			t.Fatalf("edit %d, %q: the incremental cook differs from a clean one", i, kind)
		}
		if order := dice.Perm(1 + dice.IntN(5)); i%3 == 0 && !bytes.Equal(cookInShards(t.Context(), r, order), clean) {
			t.Fatalf("edit %d, %q: the shards %v differ from a clean cook", i, kind, order)
		}
	}
}

func TestAnEditRedoesOnlyTheStepsNearIt(t *testing.T) {
	l, cache := newLevel(t.TempDir()), newCache(t)
	_, first := cookIn(t.Context(), cache, l.save(t))
	for _, c := range []struct {
		name string
		edit func()
		most int64
	}{
		{"nothing but the dates", func() {}, 0},
		{"a moved object", func() { l.objects[3][1]++ }, 4}, // its objects, its cells, and two steps of proxies above
		{"a texture of a model", func() { l.shade[2]++ }, 6},
		{"the texture of a material", func() { l.shade[0]++ }, first.ran / 3},
	} {
		c.edit()
		if _, done := cookIn(t.Context(), cache, l.save(t)); done.ran > c.most || done.ran == 0 && c.most > 0 {
			t.Errorf("%s ran %d of %d steps, want at most %d", c.name, done.ran, first.ran, c.most)
		}
	}
}

func TestACookResumesAndSurvivesItsCache(t *testing.T) {
	r, cache := newLevel(t.TempDir()).save(t), newCache(t)
	clean, _ := cookIn(t.Context(), stepCache{}, r)

	o := must(r.open(t.Context(), t.TempDir(), "", func(string) {}, nil))
	defer func() { must(0, o.close()) }()
	for _, c := range []stepCache{cache, untilDone} {
		path := filepath.Join(t.TempDir(), "w.ffw")
		ctx, cancel := context.WithCancel(t.Context())
		first, err := c.cook(ctx, o.World, path, func(doing string, _ float64) {
			if doing == stageNames[paging] {
				cancel()
			}
		})
		if cancel(); !errors.Is(err, context.Canceled) {
			t.Fatal(err)
		}
		rest := must(c.cook(t.Context(), o.World, path, nil))
		if rest.reused != first.ran || !bytes.Equal(must(os.ReadFile(path)), clean) || len(names(filepath.Dir(path))) != 1 {
			t.Errorf("after %d steps it reused %d, and left %v", first.ran, rest.reused, names(filepath.Dir(path)))
		}
	}

	// As a power cut or a careless user might.
	for i, file := range must(filepath.Glob(filepath.Join(cache.dir, "?", "*"))) {
		switch data := must(os.ReadFile(file)); i % 4 {
		case 0:
			must(0, os.Remove(file))
		case 1:
			must(0, os.Truncate(file, int64(len(data)/2)))
		case 2:
			clear(data[:len(data)/2])
			must(0, os.WriteFile(file, data, 0o600))
		}
	}
	if again, _ := cookIn(t.Context(), cache, r); !bytes.Equal(again, clean) {
		t.Error("a damaged cache gave another file")
	}
}

func TestTwoCooksAtOnceShareTheWorkWithinTheBound(t *testing.T) {
	cache := newCache(t)
	var (
		both  sync.WaitGroup
		files [2][]byte
		done  [2]result
	)
	for i := range files {
		r := newLevel(t.TempDir()).save(t)
		both.Go(func() { files[i], done[i] = cookIn(t.Context(), cache, r) })
	}
	if both.Wait(); !bytes.Equal(files[0], files[1]) || done[0].ran != done[1].reused {
		t.Errorf("they differ, or did a step twice: %+v", done)
	}

	size := func() (total int64) {
		for _, file := range must(filepath.Glob(filepath.Join(cache.dir, "?", "*"))) {
			total += must(os.Stat(file)).Size()
		}
		return total
	}
	cache.limit = size() * 3 / 2
	l := newLevel(t.TempDir())
	l.water = true // which changes nearly every step
	cookIn(t.Context(), cache, l.save(t))
	if _, again := cookIn(t.Context(), cache, l.save(t)); size() > cache.limit || again.ran > 0 {
		t.Errorf("the cache has %d bytes of %d, and has lost %d steps of the last cook", size(), cache.limit, again.ran)
	}
}

func TestAFileThatIsSavedDuringACookPoisonsNoStep(t *testing.T) {
	l, cache := newLevel(t.TempDir()), newCache(t)
	heights := func(rise byte) Recipe {
		return Recipe{
			Inputs: []string{fixture.Write(t, l.dir, "h.r16", bytes.Repeat([]byte{rise, 1, 9, 2}, 64*32))},
			Flags:  input.Flags{Spacing: input.Numbers{1}, TexelSize: new(1.0)},
		}
	}
	r := heights(0)
	clean, _ := cookIn(t.Context(), stepCache{}, r)
	o := must(r.open(t.Context(), l.dir, "", func(string) {}, nil))
	o.Ground.(interface {
		Depend(*step.Hasher, image.Rectangle)
	}).Depend(new(step.Hasher), image.Rect(0, 0, 64, 64)) // the keys are now those of the old file
	heights(200)
	if _, err := cache.cook(t.Context(), o.World, filepath.Join(l.dir, "w.ffw"), nil); err == nil || !strings.Contains(err.Error(), "h.r16 was written to during the cook") {
		t.Errorf("got %v", err)
	}
	must(0, o.close())
	if again, _ := cookIn(t.Context(), cache, heights(0)); !bytes.Equal(again, clean) {
		t.Error("the old file now cooks to another world")
	}
}

func TestLiveAppendsOnlyWhatHasChanged(t *testing.T) {
	cache := t.TempDir()
	t.Setenv("FARFIELD_CACHE", cache)
	l := newLevel(t.TempDir())
	r := l.save(t)
	live := NewLive(r.Inputs[0], input.Flags{})
	revise := func() *assets.World {
		w := must(assets.Open(must(live.Cook(t.Context(), io.Discard, nil))))
		t.Cleanup(func() { _ = w.Close() })
		return w
	}
	first := revise()
	if clean, _ := cookIn(t.Context(), stepCache{}, r); !bytes.Equal(must(os.ReadFile(first.Path())), clean) || live.Changed() || revise().Checksum() != first.Checksum() {
		t.Error("the first revision is not the usual file, or changes by itself")
	}

	must(0, os.Remove(filepath.Join(l.dir, "cart.glb")))
	noticed := live.Changed()
	if _, err := live.Cook(t.Context(), io.Discard, nil); !noticed || err == nil || live.Changed() {
		t.Errorf("a missing model gave %v", err)
	}
	l.objects[3][1] += 5
	if l.save(t); !live.Changed() {
		t.Error("the model is back, unnoticed")
	}
	second := revise()
	if grown := second.FileBytes() - first.FileBytes(); grown > first.FileBytes()/8 {
		t.Errorf("a file of %d bytes has grown by %d", first.FileBytes(), grown)
	}
	cookIn(t.Context(), stepCache{}, r)
	clean := must(assets.Open(filepath.Join(l.dir, "world.ffw")))
	defer clean.Close()
	var moved []assets.Address
	for _, table := range []assets.Table{assets.Tiles, assets.Pages, assets.Cells} {
		nx, nz := clean.Grid(table, 0)
		for p := range points(image.Rect(0, 0, nx, nz)) {
			a := assets.Address{Table: table, X: p.X, Z: p.Y}
			if !bytes.Equal(block(second, table, 0, a.X, a.Z), block(clean, table, 0, a.X, a.Z)) {
				t.Errorf("%v differs from a clean cook's", a)
			}
			if must(first.Lookup(a)) != must(second.Lookup(a)) {
				moved = append(moved, a)
			}
		}
	}
	if want := (assets.Address{Table: assets.Cells, X: int(math.Floor(3005.0 / 64)), Z: 1}); !slices.Equal(moved, []assets.Address{want}) {
		t.Errorf("these have new places: %v", moved)
	}
	for _, w := range []*assets.World{first, second} {
		if verdict, err := inspect.Verify(t.Context(), w, func(fault string) { t.Error(fault) }); err != nil || verdict.Faults > 0 {
			t.Errorf("%+v, %v", verdict, err)
		}
		must(0, w.Close())
	}
	if live.Close(); len(names(filepath.Join(cache, "live"))) > 0 {
		t.Error("its file is left")
	}
}

func TestAModelIsParsedAgainWhenAnyOfItsFilesChanges(t *testing.T) {
	dir, cache := t.TempDir(), newCache(t)
	fixture.Write(t, dir, "h.asc", "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 30\n1 2\n3 4\n")
	var g fixture.GLTF
	bark := g.Add("textures", fixture.JSON{"source": g.Add("images", fixture.JSON{"uri": "bark.png"})})
	g.Quad(fixture.JSON{"pbrMetallicRoughness": fixture.JSON{"baseColorTexture": fixture.JSON{"index": bark}}}, 1)
	fixture.Write(t, dir, "m.glb", g.Binary())
	r := Recipe{Inputs: []string{fixture.Write(t, dir, "w.toml", "[terrain]\nheightmap = 'h.asc'\n[[model]]\nname = 'm'\nfile = 'm.glb'\n")}}
	var before []byte
	// The first two are found in spite of their case, and the last is then the better match.
	for i, name := range []string{"Bark.png", "Bark.png", "bark.png"} {
		fixture.Write(t, dir, name, fixture.PNG(32, 32, 8, 0, shaded(uint8(i)).Pix))
		clean, _ := cookIn(t.Context(), stepCache{}, r)
		if again, _ := cookIn(t.Context(), cache, r); !bytes.Equal(again, clean) || bytes.Equal(again, before) {
			t.Errorf("picture %d is not in the world", i)
		}
		before = clean
	}
}
