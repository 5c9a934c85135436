package promise

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
)

// A witness takes down failures instead of failing.
type witness struct {
	testing.TB
	said string
}

func (w *witness) Errorf(format string, args ...any) { w.said += fmt.Sprintf(format, args...) }

func TestAListOnlyGrows(t *testing.T) {
	file := filepath.Join(t.TempDir(), "list.txt")
	for _, step := range []struct {
		names string
		add   bool
		want  string
	}{
		{"b a", false, "make promise"}, {"b a", true, ""}, {"a b", false, ""}, {"a b c", false, ":\nc"},
		{"a c", false, "successor:\nb"}, {"a c", true, "successor:\nb"}, {"a b", false, ""},
	} {
		w := &witness{TB: t}
		if keep(w, file, strings.Fields(step.names), step.add); !strings.Contains(w.said, step.want) || (w.said == "") != (step.want == "") {
			t.Errorf("%+v: %q", step, w.said)
		}
	}
}

func TestOnlyAChangeThatBreaksAnImporterLosesALine(t *testing.T) {
	describe := func(source string) []string {
		files := token.NewFileSet()
		file, err := parser.ParseFile(files, "", "package p;"+source, 0)
		if err != nil {
			t.Fatal(err)
		}
		p, err := new(types.Config).Check("p", files, []*ast.File{file}, nil)
		if err != nil {
			t.Fatal(err)
		}
		return exported(p)
	}
	const before = `const C = 1; var V int; func F(a int, b ...int) {}; type I interface{ M() }
		type inner struct{ G int }; type S struct{ inner; A int; hidden int }; func (S) Value() {}; func (*S) Pointer() {}`
	for _, c := range []struct {
		old, now string
		breaks   bool
	}{
		{"C = 1", "C = 2", true}, {"V int", "V uint", true}, {"F(", "f(", true}, {"...int", "[]int", true}, {"M()", "M(); N()", true},
		{"G int", "g int", true}, {"A int", "A bool", true}, {"(S) Value", "(*S) Value", true}, {"Pointer()", "Pointer(int)", true},
		{"a int", "z int", false}, {"hidden int", "B int", false}, {"(*S) Pointer", "(S) Pointer", false}, {"var V", "var W, V", false},
	} {
		if gone := without(describe(before), describe(strings.Replace(before, c.old, c.now, 1))); (len(gone) > 0) != c.breaks {
			t.Errorf("%s to %s loses %q", c.old, c.now, gone)
		}
	}
}

func TestCommandsAndFieldsAreSpeltOut(t *testing.T) {
	type run struct {
		World string   `arg:"" json:"-"`
		Clock string   `short:"c" enum:"real,fixed" default:"real" json:"clock"`
		Cold  *bool    `json:"cold,omitempty"`
		Times []uint32 `json:"times"`
	}
	grammar := struct {
		Run run `cmd:"" json:"run"`
	}{}
	got := append(Commands(kong.Must(&grammar, kong.Name("tool"), kong.NoDefaultHelp()).Model.Node), Fields[map[string]run]("r.json")...)
	const want = `tool run argument 1
tool run --clock VALUE
tool run --clock VALUE is real by default
tool run --clock VALUE may be real
tool run --clock VALUE may be fixed
tool run -c is --clock
tool run --cold
tool run --times VALUE
tool run needs argument 1
tool needs nothing
r.json: .*.clock string
r.json: .*.cold boolean
r.json: .*.times[] integer`
	if got := strings.Join(got, "\n"); got != want {
		t.Errorf("got:\n%s", got)
	}
}
