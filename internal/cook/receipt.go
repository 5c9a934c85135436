package cook

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/farfield/farfield/internal/cook/input/format"
	"github.com/farfield/farfield/internal/output"
)

// A receipt says what a world was made from, so that it can be found current, or a plan stale, without importing anything.
type receipt struct {
	World  stamp   // as it was when it was last known to be whole
	Inputs []stamp // every file that was read
	// Searches are the folders, patterns and sidecars that were looked for, and Found is what they led to.
	Searches format.Searches
	Found    []string
	Notes    []string // what the importers assumed, which holds each time that the world is used
}

// A stamp tells whether a file has changed.
type stamp struct {
	Path     string
	Size     int64
	Modified int64  // Unix nanoseconds; only for large files
	Changed  int64  // likewise; unlike Modified, it cannot be carried over by a copy or an archive
	Hash     uint64 // only for small ones, which are edited by hand and copied about, and whose times say little
}

const hashedBytes = 1 << 20

func stampOf(path string) stamp {
	stat, err := os.Stat(path)
	if err != nil {
		return stamp{Path: path, Size: -1}
	}
	dated := stamp{Path: path, Size: stat.Size(), Modified: stat.ModTime().UnixNano(), Changed: changeTime(path)}
	if !stat.Mode().IsRegular() || stat.Size() > hashedBytes {
		return dated
	}
	last, _ := settled.Load(path)
	if known, ok := last.([2]stamp); ok && known[0] == dated {
		return known[1]
	}
	// A file system's clock may tick as seldom as every two seconds, and a second save within one tick changes no date.
	old := time.Since(time.Unix(0, dated.Changed)) > 2*time.Second
	data, err := os.ReadFile(path)
	if err != nil {
		return dated
	}
	hashed := stamp{Path: path, Size: stat.Size(), Hash: xxh3.Hash(data)}
	if old && dated.Changed != 0 {
		settled.Store(path, [2]stamp{dated, hashed})
	}
	return hashed
}

// settled has, by path, the dates and the hash of the small files that this process has read, so that watching them reads nothing.
var settled sync.Map

// worldStamp leaves out the change time, which a mere change of owner or permissions moves.
func worldStamp(path string) stamp {
	s := stampOf(path)
	s.Changed = 0
	return s
}

// record stamps the files of an import that began at start. It is called before the cook, so a file that is saved during that counts
// as changed. So does one that was saved while the importers were reading it.
func (r *receipt) record(files []string, searches format.Searches, start time.Time) {
	for _, file := range files {
		s := stampOf(absolute(file))
		if changed := changeTime(file); changed > start.UnixNano() && changed <= time.Now().UnixNano() {
			s.Size = -2 // which no file has
		}
		r.Inputs = append(r.Inputs, s)
	}
	r.Searches = format.Searches{Tiles: absolutes(searches.Tiles), Sidecars: absolutes(searches.Sidecars)}
	r.Found = r.Searches.Find()
}

// change returns a clause that says what has happened to the inputs since, or nothing.
func (r receipt) change() string {
	for _, s := range r.Inputs {
		if stampOf(s.Path) != s {
			return s.Path + " has changed"
		}
	}
	if !slices.Equal(r.Searches.Find(), r.Found) {
		return "a tile or a sidecar has been added or removed"
	}
	return ""
}

func receiptOf(world string) string { return strings.TrimSuffix(world, ".ffw") + ".json" }

func readReceipt(world string) (r receipt, err error) {
	data, err := os.ReadFile(receiptOf(world))
	if err == nil {
		err = json.Unmarshal(data, &r)
	}
	return r, err
}

func (r receipt) files() (paths []string) {
	for _, s := range r.Inputs {
		paths = append(paths, s.Path)
	}
	return paths
}

func (r receipt) save(world string) error {
	r.World = worldStamp(world)
	data, err := json.Marshal(r)
	if err != nil {
		return err
	}
	return output.Replace(receiptOf(world), func(file *os.File) error {
		_, err := file.WriteAt(data, 0)
		return err
	})
}
