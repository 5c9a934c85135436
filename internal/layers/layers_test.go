// Package layers has only a test: that the packages stand in rows, and import only from rows below their own.
package layers

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const module = "github.com/farfield/farfield"

// folderOf returns the folder of one of our packages.
func folderOf(name string) (folder string, ours bool) {
	rest, ours := strings.CutPrefix(name, module)
	return path.Join(".", rest), ours
}

// rows lists the packages from the bottom up. A package's subfolders belong to it.
var rows = [][]string{
	{"internal/cluster", "internal/czlib", "internal/devicemask", "internal/geo", "internal/glsl", "internal/lossy", "internal/lru", "internal/outage", "internal/process", "internal/seeded", "internal/suballoc", "internal/textio", "internal/units", "internal/xtest", "tools/baseline"},
	{"internal/output"},
	{"internal/cli"},
	{"assets", "gpu", "lod", "trace"},
	{"internal/proxy", "internal/pvs", "shaders"},
	{"internal/cook", "streamer", "upload", "window"},
	{"block", "internal/remote", "internal/vram"},
	{"internal/feature", "internal/watch", "scene", "vt"},
	{"internal/grass", "internal/horizon", "internal/models", "internal/proxies", "internal/terrain", "internal/texturepages", "internal/textures", "internal/zones"},
	{"internal/render"},
	{"."},
	{"internal/app"},
	{"cmd/explorer", "examples", "tools/cook", "tools/peer"},
}

// withoutGPU are the packages that must work on a machine that has no Vulkan headers.
var withoutGPU = []string{"assets", "internal/cluster", "internal/cook", "lod", "scene", "shaders", "streamer"}

func within(folder, parent string) bool { return strings.HasPrefix(folder+"/", parent+"/") }

func place(folder string) (owner string, row int) {
	for row, names := range rows {
		if i := slices.IndexFunc(names, func(name string) bool { return within(folder, name) }); i >= 0 {
			return names[i], row
		}
	}
	return "", -1
}

// walk visits every Go file that is not a test, whatever its build tags.
func walk(t *testing.T, visit func(file string, source []byte, imports []string)) {
	root, files := os.DirFS("../.."), 0
	err := fs.WalkDir(root, ".", func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && file != "." && (entry.Name()[0] == '.' || entry.Name() == "testdata" || file == "shared"):
			return fs.SkipDir
		case path.Ext(file) != ".go" || strings.HasSuffix(file, "_test.go"):
			return nil
		}
		source, err := fs.ReadFile(root, file)
		if err != nil {
			return err
		}
		syntax, err := parser.ParseFile(token.NewFileSet(), file, source, parser.ImportsOnly)
		if err != nil {
			return err
		}
		var imports []string
		for _, spec := range syntax.Imports {
			name, _ := strconv.Unquote(spec.Path.Value) // it has been parsed
			imports = append(imports, name)
		}
		files++
		visit(file, source, imports)
		return nil
	})
	if err != nil || files < 100 {
		t.Fatalf("read %d files: %v", files, err)
	}
}

func TestPackagesImportOnlyFromRowsBelow(t *testing.T) {
	walk(t, func(file string, _ []byte, imports []string) {
		owner, row := place(path.Dir(file))
		if row < 0 {
			t.Errorf("%s is in no row; give its package one", file)
			return
		}
		for _, name := range imports {
			folder, ours := folderOf(name)
			if other, otherRow := place(folder); ours && other != owner && otherRow >= row {
				t.Errorf("%s, in row %d, imports %s from row %d", file, row, folder, otherRow)
			}
		}
	})
}

func TestOnePackageCallsVulkan(t *testing.T) {
	uses := map[string][]string{}
	walk(t, func(file string, source []byte, imports []string) {
		folder := path.Dir(file)
		for _, name := range imports {
			if other, ours := folderOf(name); ours {
				uses[folder] = append(uses[folder], other)
			}
			calls := strings.Contains(name, "vulkan") || name == "C" && (strings.Contains(string(source), "vulkan") || strings.Contains(string(source), "vk.h"))
			if calls && folder != "gpu/internal/vk" {
				t.Errorf("%s reaches Vulkan through %q", file, name)
			}
		}
	})
	var reaches func(folder string) bool
	reaches = func(folder string) bool {
		return folder == "gpu/internal/vk" || slices.ContainsFunc(uses[folder], reaches)
	}
	if !reaches("vt") {
		t.Fatal("the imports were not found")
	}
	for folder := range uses {
		if owner, _ := place(folder); slices.Contains(withoutGPU, owner) && reaches(folder) {
			t.Errorf("%s depends on Vulkan", folder)
		}
	}
}
