package promise

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Keep compares today's names with the list in LIST.txt. With FARFIELD_PROMISE=add it adds the new ones to that.
func Keep(t testing.TB, list string, names []string) {
	t.Helper()
	keep(t, filepath.Join(root(t), "internal", "promise", list+".txt"), names, os.Getenv("FARFIELD_PROMISE") == "add")
}

func keep(t testing.TB, file string, names []string, add bool) {
	t.Helper()
	text, err := os.ReadFile(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		t.Fatal(err)
	}
	promised := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	if gone := without(promised, names); len(gone) > 0 {
		t.Errorf("%s promises what has gone or changed. Bring it back, if need be beside its successor:\n%s", file, strings.Join(gone, "\n"))
		return
	}
	switch fresh := without(names, promised); {
	case len(fresh) == 0:
	case add:
		all := slices.Compact(slices.Sorted(slices.Values(names)))
		if err := os.WriteFile(file, []byte(strings.Join(all, "\n")+"\n"), 0o666); err != nil {
			t.Fatal(err)
		}
	default:
		t.Errorf("These are new to %s. If they are to be kept for good, run `make promise`:\n%s", file, strings.Join(fresh, "\n"))
	}
}

func without(all, some []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(name string) bool { return slices.Contains(some, name) })
}

// root returns the module's folder, which is at or above the one that a test runs in.
func root(t testing.TB) string {
	t.Helper()
	for dir := "."; len(dir) < 30; dir = filepath.Join(dir, "..") {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	t.Fatal("the lists are in the repository: run this test there")
	return ""
}
