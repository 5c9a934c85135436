// Package output writes the files that a user names, and makes sure that doing so destroys nothing.
//
// A command declares to a [Guard] what it reads and what it will write, and calls [Guard.Check] before its long work.
// The guard refuses an output that is one of the inputs, and an existing file whose content shows that it is not an
// earlier output of the same [Kind]. [Write] and [Replace] then replace a file atomically.
package output

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A Guard knows the inputs and the outputs of one run. The zero value is ready to use. Embedded in a command's flags,
// it adds --force.
type Guard struct {
	Force bool `help:"Let an output replace a file that is not that kind of output. An input of this run is never replaced."`

	inputs  []file
	outputs []target
	folders []folder
}

// A RefusedError is the error with which [Guard.Check] refuses an output that would destroy something.
type RefusedError string

func (r RefusedError) Error() string { return string(r) }

func refusef(format string, args ...any) error { return RefusedError(fmt.Sprintf(format, args...)) }

// A file identifies what a path leads to, whatever its spelling and its links, and whether or not it exists yet.
type file struct {
	path   string      // as it was given
	info   fs.FileInfo // nil if there is no such file
	parent fs.FileInfo // nil if there is no such folder
	name   string      // within the parent
}

func identify(path string) file {
	dir, name := filepath.Split(resolve(path))
	f := file{path: path, name: name}
	f.info, _ = os.Stat(path)
	f.parent, _ = os.Stat(dir + ".")
	return f
}

func (f file) is(other file) bool {
	return os.SameFile(f.info, other.info) || f.name == other.name && os.SameFile(f.parent, other.parent)
}

// SameFile reports whether two paths lead to the same file.
func SameFile(a, b string) bool { return identify(a).is(identify(b)) }

// A target is a file that the run will write.
type target struct {
	file
	flag string
	kind *Kind
}

type folder struct {
	flag, path string
	kindOf     func(name string) *Kind
}

// Reads declares inputs. Paths that lead to no regular file are ignored.
func (g *Guard) Reads(paths ...string) {
	for _, path := range paths {
		if f := identify(path); f.info != nil && f.info.Mode().IsRegular() {
			g.inputs = append(g.inputs, f)
		}
	}
}

// ReadsStdin declares the file from which standard input is redirected, if there is one.
func (g *Guard) ReadsStdin() {
	if info, err := os.Stdin.Stat(); err == nil && info.Mode().IsRegular() {
		g.inputs = append(g.inputs, file{path: "on standard input", info: info})
	}
}

// Writes declares the output that a flag names. An empty path means that the flag was not given.
func (g *Guard) Writes(flag, path string, kind *Kind) {
	if path != "" {
		g.outputs = append(g.outputs, target{identify(path), flag, kind})
	}
}

// WritesFolder declares a folder of outputs, which the command creates if it is missing. kindOf takes a file name in
// lower case, and returns the kind that the run may write under that name, or nil.
func (g *Guard) WritesFolder(flag, path string, kindOf func(name string) *Kind) {
	if path == "" {
		return
	}
	g.folders = append(g.folders, folder{flag, path, kindOf})
	for name, kind := range existing(path, kindOf) {
		g.Writes(flag, filepath.Join(path, name), kind)
	}
}

// existing returns the kinds of those names in a folder that the run may write.
func existing(dir string, kindOf func(name string) *Kind) map[string]*Kind {
	entries, _ := os.ReadDir(dir) // a missing folder has nothing to lose
	kinds := map[string]*Kind{}
	for _, entry := range entries {
		name := strings.ToLower(entry.Name()) // some file systems ignore case
		if kind := kindOf(name); kind != nil {
			kinds[name] = kind
		}
	}
	return kinds
}

// Check returns an error if a declared output would destroy something or cannot be written. It changes nothing.
func (g *Guard) Check() error {
	for i, t := range g.outputs {
		if err := g.check(t, g.outputs[:i]); err != nil {
			return fmt.Errorf("%s: %w", t.flag, err)
		}
	}
	for _, f := range g.folders {
		if err := f.check(); err != nil {
			return fmt.Errorf("%s: %w", f.flag, err)
		}
	}
	return nil
}

// Approve is Reads and then Check, for the last inputs to become known.
func (g *Guard) Approve(inputs []string) error {
	g.Reads(inputs...)
	return g.Check()
}

// Allow is Check for one output that is named while the program runs, as by a console command.
func (g *Guard) Allow(path string, kind *Kind) error {
	if err := g.check(target{file: identify(path), kind: kind}, g.outputs); err != nil {
		return errors.New(err.Error()) // not a RefusedError, since the command line was correct
	}
	return nil
}

func (g *Guard) check(t target, others []target) error {
	if i := slices.IndexFunc(g.inputs, t.is); i >= 0 && !t.accumulates() {
		return refusef("%s would overwrite the input %s; choose another name", t.path, g.inputs[i].path)
	}
	if isStream(t.info) && !t.kind.seeks {
		return nil
	}
	if flag := g.otherWriter(t, others); flag != "" {
		return refusef("%s is named twice, since %s writes it too; give each output a file of its own", t.path, flag)
	}
	if _, err := Destination(t.path); err != nil {
		return err
	}
	if suffix := t.kind.suffix; !strings.HasSuffix(strings.ToLower(t.path), suffix) {
		return refusef("%s is no name for %s; give it a name that ends in %s", t.path, t.kind.Name, suffix)
	}
	if t.info != nil && t.info.Size() > 0 && !g.Force && !t.holdsItsKind() {
		return refusef("%s would overwrite a file that is not %s; choose another name, or run with --force to replace it", t.path, t.kind.Name)
	}
	return nil
}

// otherWriter returns the flag of another output that is the same file as t, or "".
func (g *Guard) otherWriter(t target, others []target) string {
	for _, other := range others {
		// Two hard links are separate outputs, since each name gets a new file.
		if t.name == other.name && t.is(other.file) {
			return other.flag
		}
	}
	for _, f := range g.folders {
		if info, _ := os.Stat(f.path); f.flag != t.flag && os.SameFile(info, t.parent) && f.kindOf(t.name) != nil {
			return f.flag
		}
	}
	return ""
}

func (t target) accumulates() bool {
	return t.kind.Accumulates && t.info != nil && (t.info.Size() == 0 || t.holdsItsKind())
}

func (t target) holdsItsKind() bool {
	f, err := os.Open(t.path)
	if err != nil {
		return false
	}
	defer func() { _ = f.Close() }() // it was only read
	return t.kind.Recognise(io.NewSectionReader(f, 0, t.info.Size()))
}

// check tests that files can be made in a folder or, if it is missing, in the nearest one above it.
func (f folder) check() error {
	dir := f.path
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(dir); err == nil {
			break
		}
	}
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return fmt.Errorf("%s is a file; name a folder", dir)
	}
	return probe(f.path, dir)
}
