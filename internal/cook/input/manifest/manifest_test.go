package manifest

import (
	"math"
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestEveryKeyIsDocumented(t *testing.T) {
	page, err := os.ReadFile("../../../../docs/manifest.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range sections {
		_, text, found := strings.Cut(string(page), "## `"+s.header+"`")
		text, _, _ = strings.Cut(text, "\n## ")
		for _, key := range s.keys {
			if !found || !regexp.MustCompile("(?m)^\\|[^|]*`"+key+"`[^|]*\\|").MatchString(text) { // in a table's first column
				t.Errorf("%s %s is not in docs/manifest.md", s.header, key)
			}
		}
	}
}

func TestTidyingLeavesStringsAndSoundTOMLAlone(t *testing.T) {
	for _, text := range []string{
		`file = "a;1,2 = TRUE.csv" # 1,5; [[`, "points = [[0,0], [120,40]]", "at = [1.5,2, 3]", `file = "a\\b.glb"`, `name = "caf\u00e9.glb"`, "at = [\n1,\n2]",
	} {
		if got, err := tidy(text, "a.toml"); got != text || err != nil {
			t.Errorf("%q became %q: %v", text, got, err)
		}
	}
}

func TestColumnsThatLookLikeAPlacementsGetAWarning(t *testing.T) {
	for column, warned := range map[string]bool{
		"pitch": false, "Roll (deg)": false, "rot_x": true, "scale_x": false, "tilt": true, "LocalScaleY": true, "ROTATION": true, "qw": true, "heading": true,
		"elevation": true, "yaw_deg": true, "Yaw (deg)": false, "notes": false, "name": false, "species": false, "planted": false,
	} {
		var said string
		err := ReadPlacements(strings.NewReader("model,x,z,"+column+"\nhut,1,2,3"), List{CSV: "a.csv"}, func(s string) { said = s }, func(Placement) error { return nil })
		if err != nil || (said != "") != warned || warned && !strings.Contains(said, column) {
			t.Errorf("%s gave %q, %v", column, said, err)
		}
	}
}

func TestTheSunTakesATimeInAnyFormOfTOML(t *testing.T) {
	for value, valid := range map[string]bool{`"18:30"`: true, `18:30:00`: true, `18:30`: true, `"6:30 pm"`: true, `18.5`: false, `"dusk"`: false} {
		m, err := Read(strings.NewReader("[terrain]\nheightmap = 'a.tif'\n[sun]\nlatitude = -33.9\ntime = "+value), "a.toml")
		if valid && (err != nil || m.Sun.Time.Hours() != 18.5 || m.Sun.Latitude != -33.9) || !valid && (err == nil || !strings.Contains(err.Error(), "18:30")) {
			t.Errorf("time = %s gave %+v, %v", value, m, err)
		}
	}
}

func TestManifestErrorsNameTheCause(t *testing.T) {
	const terrain = "[terrain]\nheightmap = 'a.tif'"
	for text, want := range map[string]string{
		"Pyr\xe9n\xe9es\n" + terrain + " # l'\xe9t\xe9": "",
		terrain + "\n[places]\n'#caf\xe9' = [1, 2]":     "a.toml:4: it has a character that is not UTF-8",
		"[\x00t\x00e\x00":                           "a.toml:1: it has zero bytes",
		terrain + "\n[[place]]\nrot_x = 3":          "An object is placed by at, yaw, pitch",
		terrain + "\n[[place]]\nscale = [1, 2]":     "a.toml:4: scale takes",
		terrain + "\n[[place]]\nscale = [1, -1, 1]": "a.toml:4: scale takes",
		terrain + "\n[[place]]\nalign = 50":         "a.toml:4: align takes",
		terrain + "\n[[scatter]]\ntilt = -1":        "a.toml:4: tilt takes",
	} {
		if _, err := Read(strings.NewReader(text), "a.toml"); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", text, err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	example, err := os.ReadFile("../../../../examples/island/world.toml")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(string(example))
	f.Add("Title\nterrain.heightmap = ['a', \"b\\c.tif\"]\nroad = [{points = [1,5; 2; 3; 4], Color = [1, 2, 3], closed = TRUE}]\n[places]\n'a b' = '1x2'")
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := Read(strings.NewReader(text), "world.toml"); err != nil && !strings.HasPrefix(err.Error(), "world.toml:") {
			t.Fatalf("%v does not name the file", err)
		}
	})
}

func FuzzCSV(f *testing.F) {
	f.Add("model,x,z,y,yaw,scale,id\nfox,1,2,,90,0.5,a\n")
	f.Add("Trees\r\nMODEL;X (m);Z\r\n\r\n\"oak\";1,5;2\r\n")
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = ReadPoints(strings.NewReader(text), "a.csv", func(string) {})
		_ = ReadPlacements(strings.NewReader(text), List{CSV: "a.csv"}, func(string) {}, func(p Placement) error {
			if p.Model == "" || p.Check() != nil || math.IsNaN(p.At[0]+p.Yaw) {
				t.Fatalf("%+v", p)
			}
			return nil
		})
	})
}
