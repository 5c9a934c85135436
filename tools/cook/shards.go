package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/farfield/farfield/internal/cli"
	"github.com/farfield/farfield/internal/cook"
	"github.com/farfield/farfield/internal/cook/slurm"
	"github.com/farfield/farfield/internal/output"
)

// cookFlags are those of the commands that cook a world, here or in shards.
type cookFlags struct {
	Output string       `short:"o" placeholder:"WORLD" help:"The .ffw file to write."`
	Guard  output.Guard `embed:""`
	Plan   string       `placeholder:"DIR" help:"Write a plan to this folder instead, for \"cook shard\" and \"cook merge\". With --slurm, where the steps are kept."`
	Shards *int         `placeholder:"N" help:"How many shards a plan has. By default each is about five minutes of one core."`
	Slurm  bool         `help:"Cook in shards on Slurm, as a job array. A second call redoes only the shards that failed."`
	Sbatch []string     `placeholder:"OPTIONS" sep:"none" help:"Options for sbatch, as in --sbatch='-p big -c 16'; may be repeated."`
}

func (f *cookFlags) check() error {
	planOnly := f.Plan != "" && !f.Slurm
	switch {
	case f.Output == "" && !planOnly:
		return cli.Usagef("missing flags: --output=WORLD")
	case f.Shards != nil && f.Plan == "" && !f.Slurm:
		return cli.Usagef("--shards needs --plan or --slurm; a cook on one machine uses all its cores anyway")
	case f.Shards != nil && (*f.Shards < 1 || *f.Shards > cook.MaxShards):
		return cli.Usagef("--shards takes a number from 1 to %d", cook.MaxShards)
	case f.Sbatch != nil && !f.Slurm:
		return cli.Usagef("--sbatch needs --slurm")
	}
	return nil
}

func (f *cookFlags) cook(ctx context.Context, recipe cook.Recipe, streams cli.Streams) error {
	if err := f.check(); err != nil {
		return err
	}
	f.Guard.Writes("-o", f.Output, output.World)
	if f.Plan == "" && !f.Slurm {
		return produce(f.Output, streams, func() error { return recipe.Cook(ctx, f.Output, streams.Err, f.Guard.Approve) })
	}
	dir := cmp.Or(f.Plan, f.Output+".shards")
	f.Guard.WritesFolder("--plan", dir, cook.PlanKind)
	makePlan := func() (*cook.Plan, error) {
		return recipe.Plan(ctx, dir, *cmp.Or(f.Shards, new(0)), streams.Err, f.Guard.Approve)
	}
	if !f.Slurm {
		plan, err := makePlan()
		if err == nil {
			_, _ = fmt.Fprintf(streams.Err, "Planned %d shards. Run `cook shard %s I` for each I from 0 to %d, and then `cook merge %[2]s -o %[4]s`.\n",
				plan.Shards, dir, plan.Shards-1, cmp.Or(f.Output, "WORLD"))
		}
		return err
	}
	return produce(f.Output, streams, func() error {
		if err := slurm.Check(); err != nil {
			return err
		}
		plan, err := makePlan()
		if err != nil {
			return err
		}
		return f.submit(ctx, plan, streams)
	})
}

// submit runs what is left of a plan on Slurm.
func (f *cookFlags) submit(ctx context.Context, plan *cook.Plan, streams cli.Streams) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	world, err := filepath.Abs(f.Output)
	if err != nil {
		return err
	}
	unfinished := func() []int {
		missing, stale := plan.Unfinished()
		return slices.Sorted(slices.Values(append(missing, stale...)))
	}
	logs, left := filepath.Join(plan.Dir, "cook-logs"), unfinished()
	jobs := slurm.Cook{
		Array: cook.Ranges(left), Shard: []string{self, "shard", plan.Dir}, Merge: []string{self, "merge", plan.Dir, "-o", world},
		LogDir: logs, Options: strings.Fields(strings.Join(f.Sbatch, " ")),
	}
	if f.Guard.Force {
		jobs.Merge = append(jobs.Merge, "--force")
	}
	if err := os.MkdirAll(logs, 0o777); err != nil {
		return err
	}
	before, _ := os.Stat(world)
	bar := cook.NewBar(streams.Err, "Cooking on Slurm")
	err = jobs.Run(ctx, func(array string) {
		_, _ = fmt.Fprintf(streams.Err, "Submitted %d of %d shards (%s) as job %s. The logs are in %s.\n", len(left), plan.Shards, jobs.Array, array, logs)
	}, func() {
		done := plan.Shards - len(unfinished())
		bar.Report(fmt.Sprintf("%d of %d shards are done", done, plan.Shards), float64(done-(plan.Shards-len(left)))/float64(len(left)+1))
	})
	bar.Close()
	_, _ = os.ReadDir(filepath.Dir(world))                                                      // so that NFS forgets what it knew of a file that another node has replaced
	if after, _ := os.Stat(world); err == nil && (after == nil || os.SameFile(before, after)) { // sbatch calls a job that never started a success
		err = slurm.ErrMerge
	}
	if !errors.Is(err, slurm.ErrMerge) {
		if err == nil && f.Plan == "" {
			_ = os.RemoveAll(logs)
			plan.Remove()
		}
		return err
	}
	if failed := plan.CheckShards(); failed != nil {
		return fmt.Errorf("%w; see why in %s, and run the same command again to redo only what is left", failed, logs)
	}
	return fmt.Errorf("%w; see why in %s, and run the same command again", err, filepath.Join(logs, "merge.log"))
}

type shardCommand struct {
	Dir    string `arg:"" help:"The folder that --plan has made."`
	Number int    `arg:"" name:"i" help:"Which shard, from 0 on."`
}

func (c *shardCommand) Run(ctx context.Context, streams cli.Streams) error {
	plan, err := cook.OpenPlan(c.Dir)
	if err == nil {
		err = plan.Shard(ctx, c.Number, streams.Err)
	}
	if err == nil {
		_, _ = fmt.Fprintf(streams.Err, "Shard %d is done, %s.\n", c.Number, cost())
	}
	return err
}

type mergeCommand struct {
	Dir    string       `arg:"" help:"The folder that --plan has made, once all its shards are done."`
	Output string       `short:"o" required:"" placeholder:"WORLD" help:"The .ffw file to write."`
	Guard  output.Guard `embed:""`
}

func (c *mergeCommand) Run(ctx context.Context, streams cli.Streams) error {
	plan, err := cook.OpenPlan(c.Dir)
	if err != nil {
		return err
	}
	c.Guard.Reads(filepath.Join(c.Dir, "plan.json"))
	for number := range plan.Shards {
		c.Guard.Reads(plan.ShardPath(number))
	}
	c.Guard.Writes("-o", c.Output, output.World)
	return produce(c.Output, streams, func() error { return plan.Merge(ctx, c.Output, streams.Err, c.Guard.Approve) })
}
