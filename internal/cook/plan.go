package cook

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/farfield/farfield/internal/cli"
	"github.com/farfield/farfield/internal/cook/step"
	"github.com/farfield/farfield/internal/output"
)

const (
	// MaxShards bounds the shards of a plan.
	MaxShards = 10_000
	// Unless the user says how many, a shard is about so many nanoseconds of work, and there are no more than Slurm's arrays allow by default.
	shardNanoseconds, usualShards = 300e9, 1000
)

// A Plan is a cook in shards, over a folder that all their machines share. The folder has plan.json, the steps, and a small file for
// each shard that has finished.
//
// Those files only say what is left to do. A wrong world cannot come of them, since the merge looks for each step under the key that
// its own reading of the inputs gives.
type Plan struct {
	Dir string
	key string
	planned
}

type planned struct {
	Shards  int
	recipe  Recipe
	receipt receipt
}

// planFile is plan.json.
type planFile struct {
	Program string   `json:"cook_program"`
	Shards  int      `json:"shards"`
	Inputs  []string `json:"inputs"` // for the reader; Sealed has them too
	Sealed  []byte   `json:"sealed"`
}

// shardFile is what a shard writes when it has finished.
type shardFile struct {
	Plan  string `json:"cook_plan"`
	Shard int    `json:"shard"`
	Steps int64  `json:"steps"` // that it ran
}

var shardName = regexp.MustCompile(`^shard-\d+\.json$`)

// PlanKind returns the kind of output that the folder of a plan has under some name, for an output.Guard.
func PlanKind(name string) *output.Kind {
	switch {
	case name == "plan.json":
		return output.Plan
	case shardName.MatchString(name):
		return output.Shard
	}
	return nil
}

// Plan imports the world, and writes a plan for so many shards to dir, or for as many as suit the world if shards is 0. Steps and shards
// that an earlier plan has left there stay, and count if they are still current.
func (r Recipe) Plan(ctx context.Context, dir string, shards int, stderr io.Writer, approve Approve) (_ *Plan, err error) {
	program, err := step.Program()
	if err != nil {
		return nil, err
	}
	p := &Plan{Dir: absolute(dir), planned: planned{Shards: shards, recipe: r}}
	p.recipe.Inputs, p.recipe.Flags.Imagery = absolutes(r.Inputs), absolutes(r.Flags.Imagery)
	if r.Flags.OSM != "" {
		p.recipe.Flags.OSM = absolute(r.Flags.OSM)
	}
	scratch := p.Dir // or else the nearest folder above it that exists
	for _, err := os.Stat(scratch); err != nil && scratch != filepath.Dir(scratch); _, err = os.Stat(scratch) {
		scratch = filepath.Dir(scratch)
	}
	o, err := r.open(ctx, scratch, p.stepsDir(), func(line string) { say(stderr, "%s", line) }, approve)
	if err != nil {
		if _, earlier := os.Stat(filepath.Join(p.Dir, "plan.json")); earlier != nil {
			step.RemoveFolder(p.stepsDir())
		}
		return nil, err
	}
	defer func() { err = errors.Join(err, o.close()) }()
	p.receipt = o.receipt
	p.receipt.Notes = nil // which depend on how the names were typed
	if shards == 0 {
		var nanoseconds float64
		for _, stage := range estimateOf(o.World).nanoseconds {
			nanoseconds += stage
		}
		p.Shards = int(min(max(nanoseconds/shardNanoseconds, 2), usualShards))
	}
	file := planFile{program.String(), p.Shards, p.recipe.Inputs, step.Seal(program, p.planned)}
	p.key = step.KeyOf(file.Sealed).String()
	if err := os.MkdirAll(p.Dir, 0o777); err != nil {
		return nil, err
	}
	return p, writeJSON(filepath.Join(p.Dir, "plan.json"), file)
}

func absolutes(paths []string) []string {
	paths = slices.Clone(paths)
	for i := range paths {
		paths[i] = absolute(paths[i])
	}
	return paths
}

func writeJSON[T planFile | shardFile](path string, file T) error {
	return output.Write(path, func(w *bufio.Writer) error {
		e := json.NewEncoder(w)
		e.SetIndent("", "  ")
		return e.Encode(file)
	})
}

// OpenPlan reads the plan in a folder.
func OpenPlan(dir string) (*Plan, error) {
	const cure = "make the plan again with --plan"
	path := filepath.Join(dir, "plan.json")
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s has no plan.json; name a folder that `cook build --plan` has made", dir)
	} else if err != nil {
		return nil, err
	}
	program, err := step.Program()
	if err != nil {
		return nil, err
	}
	var file planFile
	if err := json.Unmarshal(data, &file); err != nil || file.Program == "" {
		return nil, fmt.Errorf("%s is not the plan of a cook; %s", path, cure)
	}
	if file.Program != program.String() {
		return nil, fmt.Errorf("%s is stale, since another build of cook made it; use that very program on every machine, or %s", path, cure)
	}
	p := &Plan{Dir: dir, key: step.KeyOf(file.Sealed).String()}
	if p.planned, err = step.Unseal[planned](program, file.Sealed); err != nil || p.Shards != file.Shards {
		return nil, fmt.Errorf("%s is damaged, or has been edited; %s", path, cure)
	}
	return p, nil
}

// ShardPath returns the file that a shard writes when it has finished.
func (p *Plan) ShardPath(number int) string {
	return filepath.Join(p.Dir, fmt.Sprintf("shard-%d.json", number))
}

func (p *Plan) stepsDir() string { return filepath.Join(p.Dir, "steps") }

// Unfinished returns the shards that have not finished, and those that did so for another plan.
func (p *Plan) Unfinished() (missing, stale []int) {
	for number := range p.Shards {
		var file shardFile
		if data, err := os.ReadFile(p.ShardPath(number)); err != nil {
			missing = append(missing, number)
		} else if json.Unmarshal(data, &file) != nil || file.Plan != p.key || file.Shard != number {
			stale = append(stale, number)
		}
	}
	return missing, stale
}

// CheckShards returns an error that names the shards that are not ready to be merged.
func (p *Plan) CheckShards() error {
	missing, stale := p.Unfinished()
	var faults []string
	for state, numbers := range [][]int{missing, stale} {
		if len(numbers) > 0 {
			faults = append(faults, nameShards(numbers)+[]string{" missing", " stale (made for another plan)"}[state])
		}
	}
	if faults == nil {
		return nil
	}
	return fmt.Errorf("%s: %s", p.Dir, strings.Join(faults, ", and "))
}

func nameShards(numbers []int) string {
	if len(numbers) == 1 {
		return fmt.Sprintf("shard %d is", numbers[0])
	}
	return "shards " + Ranges(numbers) + " are"
}

// Ranges writes rising numbers as in 0-3,7.
func Ranges(numbers []int) string {
	var text strings.Builder
	for i, n := range numbers {
		switch {
		case i == 0:
			fmt.Fprint(&text, n)
		case n != numbers[i-1]+1:
			fmt.Fprint(&text, ",", n)
		case i+1 == len(numbers) || numbers[i+1] != n+1:
			fmt.Fprint(&text, "-", n)
		}
	}
	return text.String()
}

func (p *Plan) checkInputs() error {
	if change := p.receipt.change(); change != "" {
		return fmt.Errorf("%s: the plan and its shards are stale, since %s; make the plan again, and the shards will redo only what has changed", p.Dir, change)
	}
	return nil
}

// work imports the world, and opens the steps.
func (p *Plan) work(ctx context.Context, do func(opened, *step.Store) error) (err error) {
	if err := p.checkInputs(); err != nil {
		return err
	}
	o, err := p.recipe.open(ctx, p.Dir, p.stepsDir(), func(string) {}, nil) // the plan has shown the assumptions
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, o.close()) }()
	folder, err := step.OpenFolder(ctx, p.stepsDir())
	if err != nil {
		return err
	}
	defer folder.Close()
	if err := p.checkInputs(); err != nil {
		return err
	}
	return do(o, &folder.Store)
}

// Shard runs one shard, from 0 on. If it was interrupted before, it goes on from there.
func (p *Plan) Shard(ctx context.Context, number int, stderr io.Writer) error {
	if number < 0 || number >= p.Shards {
		return cli.Usagef("there is no shard %d; the plan in %s has the shards 0 to %d", number, p.Dir, p.Shards-1)
	}
	return p.work(ctx, func(o opened, store *step.Store) error {
		bar := NewBar(stderr, fmt.Sprint("Shard ", number))
		defer bar.Close()
		if err := withCooker(ctx, o.World, store, bar.Report, func(c *cooker) error {
			c.shard = shard{number, p.Shards}
			return c.cookShard()
		}); err != nil {
			return err
		}
		ran, _ := store.Counts()
		return writeJSON(p.ShardPath(number), shardFile{p.key, number, ran})
	})
}

// Merge runs the few steps that span shards, and writes the world to path.
func (p *Plan) Merge(ctx context.Context, path string, stderr io.Writer, approve Approve) error {
	if err := cmp.Or(approve.check(p.receipt.files()), p.checkInputs()); err != nil {
		return err
	}
	if err := p.CheckShards(); err != nil {
		return fmt.Errorf("%w; run `cook shard %s I` for each, and merge again", err, p.Dir)
	}
	return p.work(ctx, func(o opened, store *step.Store) error {
		bar := NewBar(stderr, "Merging")
		done, err := writeWorld(ctx, o.World, store, path, bar.Report)
		bar.Close()
		p.recipe.report(stderr, o.World, done, err)
		return err
	})
}

// Remove removes what the plan and its shards have written, and the folder if that was all.
func (p *Plan) Remove() {
	step.RemoveFolder(p.stepsDir())
	entries, _ := os.ReadDir(p.Dir)
	for _, entry := range entries {
		if PlanKind(entry.Name()) != nil {
			_ = os.Remove(filepath.Join(p.Dir, entry.Name()))
		}
	}
	_ = os.Remove(p.Dir)
}
