package inspect

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/farfield/farfield/assets"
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
		Models: []assets.Model{{Vertices: 1, Indices: 3, Levels: make([]assets.MeshLevel, 1)}},
	}, create("scratch"))
	check(err)
	check(out.PutMesh(0, make([]assets.Vertex, 1), make([]uint16, 3)))
	check(out.PutPage(0, 0, 0, new([assets.PageBytes]byte)))
	tile := new(assets.QuantisedTile)
	tile.Steps[2*assets.TileSamples+20] = 5
	check(out.PutTile(0, 0, 0, tile))
	for x := range 2 {
		check(out.PutCell(x, 0, []assets.Object{{ID: 7, Scale: 1}}))
	}
	file := create("world.ffw")
	check(out.Finish(t.Context(), file))

	w, err := assets.Open(file.Name())
	check(err)
	defer func() { check(w.Close()) }()
	var faults []string
	verdict, err := Verify(t.Context(), w, func(fault string) { faults = append(faults, fault) })
	check(err)
	want := []string{"object 7: another has the same id", "tile 0/0/0: the ground of patch 1 leaves its stated bounds"}
	if !slices.Equal(faults, want) || verdict != (Verdict{Blocks: 8, Faults: 2}) {
		t.Errorf("got %+v with %q", verdict, faults)
	}
}
