package cook

import (
	"bytes"
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/bc"
	"github.com/farfield/farfield/internal/cook/inspect"
	"github.com/farfield/farfield/internal/cook/source"
	"github.com/farfield/farfield/internal/cook/step"
)

// stripes gives each column of 8 texels a red, and each such row a green.
func stripes(dst *image.NRGBA) error {
	for y := dst.Rect.Min.Y; y < dst.Rect.Max.Y; y++ {
		for x := dst.Rect.Min.X; x < dst.Rect.Max.X; x++ {
			*(*[4]uint8)(dst.Pix[dst.PixOffset(x, y):]) = [4]uint8{uint8(x / 8 * 40), uint8(y / 8 * 24), 0, 255}
		}
	}
	return nil
}

// packed cooks one texture.
func packed(t testing.TB, from source.Texture, lossless bool) *texture {
	c := must(newCooker(t.Context(), &source.World{Textures: []source.Texture{from}, Lossless: lossless}, step.Temporary(new(step.Output))))
	return must(c.cookTexture(0))
}

// Every block of every page, its wrapping border included, shows its place in the picture, and is the same wherever it is stored.
func TestPagesOfATextureFitTogether(t *testing.T) {
	size := assets.FitPagedSize(2200, 1096)
	var u unpacker
	pages := u.pagesOf(packed(t, source.Texture{Side: assets.MaxTextureSide, Paged: size, Draw: stripes}, true))
	must(0, u.err)
	const across, own = assets.PageSide / 4, assets.PageTexels / 4
	seen := map[[3]int][]byte{}
	for number, page := range pages {
		level, px, py := size.Page(number)
		nx, ny := size[0]>>level/4, size[1]>>level/4
		for b := range across * across {
			x, y := px*own+b%across-1, py*own+b/across-1
			if x > nx || y > ny {
				continue
			}
			at, block := [3]int{level, (x + nx) % nx, (y + ny) % ny}, page[8*b:][:8]
			if before, ok := seen[at]; ok && !bytes.Equal(before, block) {
				t.Fatalf("block %v differs between two pages", at)
			}
			seen[at] = block
			var texels [16][3]uint8
			bc.DecodeBC1(&texels, le.Uint64(block))
			for c, want := range []uint8{uint8(at[1] << level / 2 * 40), uint8(at[2] << level / 2 * 24)} {
				if off := int(texels[5][c]) - int(want); max(off, -off) > 4 {
					t.Fatalf("block %v has %v, and channel %d should be %d", at, texels[5], c, want)
				}
			}
		}
	}
	if want := size[0] * size[1] / 16 * 5 / 4; len(seen) != want {
		t.Errorf("the pages hold %d blocks of %d", len(seen), want)
	}
}

func TestPagesSurviveRepackingAndVerifyNamesADamagedOne(t *testing.T) {
	src := terrain([2]int{9, 9}, [2]int{8, 8})
	src.Textures = []source.Texture{{Name: "long", Side: assets.MaxTextureSide, Paged: assets.FitPagedSize(2100, 200), Draw: stripes}}
	file := must(os.Create(filepath.Join(t.TempDir(), "copy.ffw")))
	defer file.Close()
	if err := cooked(t, src).Repack(t.Context(), file, assets.Zones{}, nil, nil); err != nil {
		t.Fatal(err)
	}
	w := must(assets.Open(file.Name()))
	defer w.Close()
	long := &w.Textures[0]
	pages := make([]assets.Block, long.Paged.Pages())
	if err := w.DecodePageIndex(pages, must(w.Read(long.PageIndex[0])), long.Format); err != nil {
		t.Fatal(err)
	}
	must(file.WriteAt([]byte("damage"), pages[long.Paged.Number(0, 16, 1)].Offset))
	var faults []string
	must(inspect.Verify(t.Context(), w, func(fault string) { faults = append(faults, fault) }))
	if len(faults) != 1 || !strings.HasPrefix(faults[0], `texture "long" page 0/16/1: damaged`) {
		t.Errorf("verify says %q", faults)
	}
}

func BenchmarkPagedTexture(b *testing.B) {
	for format, name := range []string{"BC1", "BC3", "BC5"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				t := source.Texture{Side: assets.MaxTextureSide, Format: assets.TextureFormat(format), Paged: assets.PagedSize{4096, 4096}, Draw: stripes}
				listed := packed(b, t, false).describe()
				b.SetBytes(listed.GPUBytes())
			}
		})
	}
}
