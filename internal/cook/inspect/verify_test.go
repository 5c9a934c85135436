package inspect

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cluster/clustertest"
)

// Checksums cannot catch a world that was written wrongly. The commands' tests cover one that was damaged later.
func TestVerifyFindsFaultsBehindGoodChecksums(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	create := func(name string) *os.File {
		file, err := os.Create(filepath.Join(t.TempDir(), name))
		check(err)
		t.Cleanup(func() { check(file.Close()) })
		return file
	}
	out, err := assets.NewWriter(assets.Info{
		Samples: [2]int{65, 2}, Spacing: [2]float64{8, 8}, HeightStep: 1, Texels: [2]int{1, 1}, CellSize: 256,
		Models:        []assets.Model{{Far: assets.FarImpostor, Card: assets.Card{Plant: true, Radius: 1, HalfHeight: 1}}},
		ImpostorCount: 1, Materials: make([]assets.ObjectMaterial, 1),
	}, create("scratch"))
	check(err)
	mesh, err := assets.NewMesh(clustertest.Triangle(), make([]assets.Part, 1), 0)
	check(err)
	check(out.PutMesh(0, mesh))
	check(out.PutPage(0, 0, 0, new([assets.PageBytes]byte), new(assets.Ground)))
	tile := new(assets.QuantisedTile)
	tile.Steps[2*assets.TileSamples+20] = 5
	check(out.PutTile(0, 0, 0, tile))
	for x := range 2 {
		check(out.PutCell(x, 0, []assets.Object{{ID: 7, Scale: 1, Position: [3]float32{0, 4, 0}}}))
	}
	check(out.PutProxy(0, 0, 0, []assets.StandIn{{Object: assets.Object{ID: 8, Scale: 1}, Count: 1, Widen: 1}}, 4, 4))
	check(out.PutProxy(1, 0, 0, []assets.StandIn{{Object: assets.Object{ID: 7, Scale: 1}, Count: 3, Widen: 1, Bin: 1}}, 4, 4))
	file := create("world.ffw")
	check(out.Finish(t.Context(), file))

	w, err := assets.Open(file.Name())
	check(err)
	defer func() { check(w.Close()) }()
	var faults []string
	verdict, err := Verify(t.Context(), w, func(fault string) { faults = append(faults, fault) })
	check(err)
	want := []string{
		"object 7: another has the same id",
		"proxy 0/0/0: it shows object 8, which its cell lacks",
		"proxy 0/1/0: its heights do not span those of cell 1,0",
		"proxy 1/0/0: it stands for 3 plants, and its cells hold 2",
		"tile 0/0/0: the ground of patch 2 leaves its stated bounds",
	}
	if !slices.Equal(faults, want) || verdict != (Verdict{Blocks: 14, Faults: 5}) {
		t.Errorf("got %+v with %q", verdict, faults)
	}
}

func TestABatchAndItsMembersComeTogetherAndOnce(t *testing.T) {
	w := &assets.World{Info: assets.Info{CellSize: 1, Models: []assets.Model{{Batched: true}, {IsBatch: true}}}}
	for i, objects := range [][]assets.Object{{{}, {Model: 1}}, {{}}, {{Model: 1}}, {{}, {}, {Model: 1}}} {
		c := objectCounts{uses: map[uint32]int{}}
		if err := c.count(w, assets.Address{}, objects); (err == nil) != (i == 0) {
			t.Errorf("%v: %v", objects, err)
		}
	}
}

func TestAWorldOfTheFirstReleaseIsWhole(t *testing.T) {
	w, err := assets.Open("../../../assets/testdata/release1/world.ffw")
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	// The file's 74th block is its light map, which is no longer read.
	verdict, err := Verify(t.Context(), w, func(fault string) { t.Error(fault) })
	if err != nil || verdict != (Verdict{Blocks: 73}) || w.Objects != 169 || len(w.Models) != 7 || len(w.Textures) != 6 || w.Zones.Count != 7 {
		t.Errorf("%+v, %v: %d objects, %d models, %d textures, %d zones", verdict, err, w.Objects, len(w.Models), len(w.Textures), w.Zones.Count)
	}
}
