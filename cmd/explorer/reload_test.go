//go:build linux && !headless

package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/farfield/farfield/internal/xtest"
)

const plot = "[terrain]\nheightmap = 'h.asc'\ntexel_size = 4\n[[model]]\nname = 'hut'\nfile = 'hut.gltf'\n[[place]]\nid = 'lodge'\nmodel = 'hut'\nat = [%d, 40]\n"

// newPlot returns a call in a folder that has a manifest, with one hut on a slope.
func newPlot(t *testing.T) *call {
	c := &call{t: t, dir: t.TempDir(), env: []string{"FARFIELD_CACHE=" + t.TempDir()}}
	c.write("h.asc", []byte("ncols 2\nnrows 2\nxllcenter 0\nyllcenter 0\ncellsize 100\n1 2\n3 4\n"))
	c.write("hut.gltf", must(os.ReadFile(filepath.Join("..", "..", "examples", "island", "hut.gltf"))))
	c.write("world.toml", fmt.Appendf(nil, plot, 20))
	return c
}

func TestAScriptWritesItsEditsBack(t *testing.T) {
	c := newPlot(t)
	script := func(lines ...string) []reply {
		c.stdin = strings.Join(lines, "\n")
		out := c.run("script world.toml - --size 32x18 --view albedo --pose 50,20,70,0,0").out
		return decodeLines[reply](strings.ReplaceAll(out, `"objects":1}`, `"count":1}`))
	}
	lodge := script("objects 100")[0].Objects[0]
	c.write("edits.toml", nil)
	c.write("world.toml", append(c.read("world.toml"), "[[include]]\nfile = 'edits.toml'\n"...))
	played := script("rotate "+lodge.ID+" 75", "place hut 50 50", "export edits.toml", "reload", "objects 100", "undo", "undo", "objects 100")
	afresh := script("objects 100")[0].Objects
	if cookedIn := played[4].Objects; len(cookedIn) != 2 || len(afresh) != 2 || afresh[1].ID != lodge.ID || afresh[1].Yaw != 75 || cookedIn[1].State != "standing" {
		t.Errorf("after the reload it has %+v, and a new game %+v", cookedIn, afresh)
	}
	if undone := played[7].Objects; len(undone) != 1 || undone[0].Yaw != 0 {
		t.Errorf("after two undos it has %+v", undone)
	}
}

func TestWindowFollowsItsManifest(t *testing.T) {
	c := newPlot(t)
	v := c.visitWorld("world.toml", "--no-save --view albedo --set compose=off --pose 50,4,52,0,0")
	v.Do("key", "h", "h") // hides the HUD
	shows := func(what string, x, y int, right func(pixel [3]byte) bool) {
		t.Helper()
		xtest.Until(t, what, func() bool { return right(v.Pixel(x, y)) })
	}
	sky, pose := v.Pixel(200, 55), v.pose()
	c.write("world.toml", fmt.Appendf(nil, plot, 53))
	v.said("reloaded in")
	shows("the hut", 200, 75, func(pixel [3]byte) bool { return pixel != sky })

	red := func(pixel [3]byte) bool { return pixel[0] > 80 && pixel[1] < 40 }
	c.write("world.toml", bytes.Replace(c.read("world.toml"), []byte("model = 'hut'"), []byte("model = 'hat'"), 1))
	v.said(`there is no model "hat"`)
	shows("the error", 160, 61, red)
	if found := ask[reply](v, "objects 30").Objects; len(found) != 1 || found[0].Pos[0] != 53 {
		t.Errorf("under the error it has %+v", found)
	}

	c.write("world.toml", fmt.Appendf([]byte("[world]\nid = 'plot'\n"), plot, 54))
	v.said("everything")
	shows("no error", 160, 61, func(pixel [3]byte) bool { return !red(pixel) })
	if found := ask[reply](v, "objects 30").Objects; len(found) != 1 || found[0].Pos[0] != 54 || v.pose() != pose {
		t.Errorf("after a restart it has %+v, from %v", found, v.pose())
	}
	v.quit()
}
