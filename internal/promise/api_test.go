package promise

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/farfield/farfield/"

// notLibraries are the folders whose Go names are not promised. Those of shaders follow the GLSL, for the renderer's sake.
var notLibraries = []string{"cmd", "examples", "internal", "shaders", "tools"}

func TestPromisedGoNames(t *testing.T) {
	folders, err := os.ReadDir(root(t))
	if err != nil {
		t.Fatal(err)
	}
	list := exec.CommandContext(t.Context(), "go", "list", "-export", "-f", "{{.ImportPath}} {{.Export}}")
	list.Dir, list.Stderr = root(t), os.Stderr
	for _, folder := range folders {
		// Looking at the sources is also what tells go test that its cached verdict depends on them.
		if sources, _ := filepath.Glob(filepath.Join(list.Dir, folder.Name(), "*.go")); sources != nil && !slices.Contains(notLibraries, folder.Name()) {
			list.Args = append(list.Args, "./"+folder.Name()+"/...")
		}
	}
	out, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	compiled := map[string]string{}
	for line := range strings.Lines(string(out)) {
		if path, file, _ := strings.Cut(strings.TrimSpace(line), " "); !internal(path) {
			compiled[path] = file
		}
	}
	var names []string
	for path, file := range compiled {
		p, err := importer.ForCompiler(token.NewFileSet(), "gc", func(string) (io.ReadCloser, error) { return os.Open(file) }).Import(path)
		if err != nil {
			t.Fatal(err)
		}
		names = append(names, exported(p)...)
	}
	for _, name := range names {
		if strings.Contains(name, "internal/") {
			t.Errorf("no other module can name the internal type in: %s", name)
		}
	}
	Keep(t, "go", names)
}

func internal(path string) bool { return slices.Contains(strings.Split(path, "/"), "internal") }

// exported has a line for each name that an importer can use, with its type.
func exported(p *types.Package) (names []string) {
	for _, name := range p.Scope().Names() {
		object, full := p.Scope().Lookup(name), qualifier(p)+"."+name
		if !object.Exported() {
			continue
		}
		switch object := object.(type) {
		case *types.Const:
			names = append(names, fmt.Sprintf("%s const %s = %s", full, spell(object.Type()), object.Val().ExactString()))
		case *types.Var:
			names = append(names, full+" var "+spell(object.Type()))
		case *types.Func:
			names = append(names, full+" "+spell(object.Type()))
		case *types.TypeName:
			names = append(names, members(full, types.Unalias(object.Type()))...)
		}
	}
	return names
}

// members describes a type. A struct may gain fields and methods, so each has its own line. An interface may not.
func members(name string, t types.Type) (names []string) {
	switch under := t.Underlying().(type) {
	case *types.Interface:
		var methods []string
		for m := range under.Methods() {
			methods = append(methods, m.Name()+strings.TrimPrefix(spell(m.Type()), "func"))
		}
		return []string{fmt.Sprintf("%s type interface{%s}", name, strings.Join(methods, "; "))}
	case *types.Struct:
		names = append(fieldsOf(name, under), name+" type struct")
	default:
		names = []string{name + " type " + spell(under)}
	}
	onValue := types.NewMethodSet(t)
	for selection := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		if m := selection.Obj(); m.Exported() {
			names = append(names, name+"."+m.Name()+" "+spell(m.Type()))
			if onValue.Lookup(nil, m.Name()) != nil {
				names = append(names, name+"."+m.Name()+" needs no pointer")
			}
		}
	}
	return names
}

func fieldsOf(name string, s *types.Struct) (names []string) {
	for f := range s.Fields() {
		if f.Exported() {
			names = append(names, name+"."+f.Name()+" field "+spell(f.Type()))
		}
		if inner, ok := f.Type().Underlying().(*types.Struct); ok && f.Embedded() {
			names = append(names, fieldsOf(name, inner)...)
		}
	}
	return names
}

func qualifier(p *types.Package) string { return strings.TrimPrefix(p.Path(), module) }

// spell leaves out the names of parameters, which may change.
func spell(t types.Type) string {
	f, ok := t.(*types.Signature)
	if !ok {
		return types.TypeString(t, qualifier)
	}
	text, each := "func", func(tuple *types.Tuple) (spelt []string) {
		for v := range tuple.Variables() {
			spelt = append(spelt, spell(v.Type()))
		}
		return spelt
	}
	for p := range f.TypeParams().TypeParams() {
		text += fmt.Sprintf("[%s %s]", p, spell(p.Constraint()))
	}
	in, out := each(f.Params()), each(f.Results())
	if f.Variadic() {
		in[len(in)-1] = "..." + strings.TrimPrefix(in[len(in)-1], "[]")
	}
	if text += "(" + strings.Join(in, ", ") + ")"; len(out) > 1 {
		return text + " (" + strings.Join(out, ", ") + ")"
	}
	return strings.Join(append([]string{text}, out...), " ")
}
