package cook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/input"
	"github.com/farfield/farfield/internal/cook/step"
	"github.com/farfield/farfield/internal/output"
)

// A Live cooks one heightmap or manifest again and again, for a program that has the world open. It is for one goroutine at a time.
//
// All revisions lie in one file, to which each appends only its changed blocks and a new index: see assets.History. The first is the
// very file that any other cook writes. Nothing is synced, since the file does not outlive the program.
type Live struct {
	recipe  Recipe
	receipt receipt // of the last cook, and after a failure also of the ones before
	checked []int64 // by its Inputs: the change time at which each was last found as it was, or 0

	folder     string // which holds file, and a lock that says it is in use
	lock       *os.File
	file       *os.File
	firstBytes int64 // the file's size after its first revision
	history    assets.History
	joined     step.Joined
}

// NewLive does nothing until the first Cook.
func NewLive(name string, flags input.Flags) *Live {
	return &Live{recipe: Recipe{Inputs: []string{name}, Flags: flags}}
}

// TooLarge reports whether the world's steps do not fit the cache, so that a first Cook would take as long as a clean one. It also
// learns which files Changed must watch.
func (l *Live) TooLarge(ctx context.Context) bool {
	cache, err := userCache()
	if err != nil || l.file == nil && l.create() != nil {
		return false // Cook will say why
	}
	o, err := l.recipe.open(ctx, l.folder, cache.dir, func(string) {}, func([]string) error { return nil })
	if err != nil {
		return false
	}
	l.receipt = o.receipt
	large := !cache.holds(o.World)
	return o.close() == nil && large
}

// Cook returns the path of the world as its inputs now describe it, which is the same each time. Worlds that were opened from it earlier
// stay valid, also if this fails.
func (l *Live) Cook(ctx context.Context, stderr io.Writer, approve Approve) (path string, err error) {
	start := time.Now()
	l.checked = nil
	cache, err := userCache()
	if err == nil && l.file == nil {
		err = l.create()
	}
	var o opened
	if err == nil {
		o, err = l.recipe.open(ctx, l.folder, cache.dir, func(line string) { say(stderr, "%s", line) }, approve)
	}
	if err != nil {
		l.watchAfterFailure(start)
		return "", err
	}
	defer func() { err = errors.Join(err, o.close()) }()
	l.receipt = o.receipt

	if !cache.holds(o.World) {
		cache.dir = filepath.Join(l.folder, "steps")
	}
	folder, err := step.OpenFolder(ctx, cache.dir)
	if err != nil {
		return "", unusableCache(err)
	}
	defer folder.Trim(cache.limit)
	defer l.joined.Close()
	bar := NewBar(stderr, "Cooking")
	defer bar.Close()
	return l.file.Name(), withCooker(ctx, o.World, &folder.Store, bar.Report, func(c *cooker) error {
		if err := c.assemble(&l.joined); err != nil {
			return err
		}
		if err := l.dropRevisions(); err != nil {
			return err
		}
		return c.out.Revise(ctx, c.meteredFile(l.file), &l.history)
	})
}

// dropRevisions starts a new file once the old one is mostly revisions that have been replaced. Open worlds keep the old one, without
// a name, until they are closed. Windows does not allow that, and there the file goes on growing.
func (l *Live) dropRevisions() error {
	const mostGrowth = 3
	info, err := l.file.Stat()
	if err != nil {
		return err
	}
	l.firstBytes = cmp.Or(l.firstBytes, info.Size())
	if info.Size() <= mostGrowth*l.firstBytes || os.Remove(l.file.Name()) != nil {
		return nil //nolint:nilerr // the old file still serves
	}
	file, err := os.Create(l.file.Name())
	if err == nil {
		_ = l.file.Close() // nothing in it is needed
		l.file, l.firstBytes, l.history = file, 0, assets.History{}
	}
	return err
}

// Changed reports whether a file that the last Cook read, or looked for, has since been saved, added or removed.
// It is cheap enough to call many times a second.
func (l *Live) Changed() bool {
	// A small file is known by its hash. Once it has been read long enough after its last change, the next must give it another change time.
	const coarsestClock = 3 * time.Second
	doubtful, now := l.receipt, time.Now()
	doubtful.Inputs = nil
	times := make([]int64, len(l.receipt.Inputs))
	for i, s := range l.receipt.Inputs {
		times[i] = changeTime(s.Path)
		if i >= len(l.checked) || times[i] != l.checked[i] || times[i] == 0 {
			doubtful.Inputs = append(doubtful.Inputs, s)
		}
		if now.Sub(time.Unix(0, times[i])) < coarsestClock {
			times[i] = 0
		}
	}
	if doubtful.change() != "" {
		return true
	}
	l.checked = times
	return false
}

// watchAfterFailure does without the list of files that a successful import gives. A model may name files that were never reached, so
// their folders and those in them count too, whose dates change when a file appears in them.
func (l *Live) watchAfterFailure(start time.Time) {
	sought := input.Sought(l.recipe.Inputs, l.recipe.Flags)
	files := slices.Concat(l.receipt.files(), sought.Find())
	for _, file := range sought.Tiles {
		files = append(files, filepath.Dir(file))
		entries, _ := os.ReadDir(filepath.Dir(file)) // a folder that is missing is watched as it is
		for _, entry := range entries {
			if entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
				files = append(files, filepath.Join(filepath.Dir(file), entry.Name()))
			}
		}
	}
	for i := range files {
		files[i] = absolute(files[i])
	}
	slices.Sort(files)
	l.receipt = receipt{}
	l.receipt.record(slices.Compact(files), sought, start)
}

// create makes the file, and removes those of programs that were killed.
func (l *Live) create() error {
	dir, err := output.CacheFolder()
	if dir = filepath.Join(dir, "live"); err == nil {
		err = os.MkdirAll(dir, 0o777)
	}
	if err != nil {
		return unusableCache(err)
	}
	others, _ := filepath.Glob(filepath.Join(dir, "world-*", "world.ffw")) // which is made once the lock is held
	for _, other := range others {
		if lock, err := os.OpenFile(filepath.Join(filepath.Dir(other), "lock"), os.O_RDWR, 0); err == nil {
			held := step.HeldElsewhere(lock, false)
			if _ = lock.Close(); !held {
				_ = os.RemoveAll(filepath.Dir(other))
			}
		}
	}
	if l.folder, err = os.MkdirTemp(dir, "world-"); err == nil {
		l.lock, err = os.Create(filepath.Join(l.folder, "lock"))
	}
	if err == nil {
		step.HeldElsewhere(l.lock, false)
		l.file, err = os.Create(filepath.Join(l.folder, "world.ffw"))
	}
	if err != nil {
		l.Close()
		return unusableCache(err)
	}
	return nil
}

// Close removes the file. If Windows has it open, the next Live does.
func (l *Live) Close() {
	if l.folder != "" {
		_, _ = l.file.Close(), l.lock.Close() // which may be nil
		if err := os.Remove(filepath.Join(l.folder, "world.ffw")); err == nil || errors.Is(err, os.ErrNotExist) {
			_ = os.RemoveAll(l.folder)
		}
	}
	*l = Live{recipe: l.recipe}
}

func unusableCache(err error) error {
	return fmt.Errorf("the cache cannot be used: %w; set FARFIELD_CACHE to a folder that you can write to", err)
}
