// Package slurm hands the shards of a cook to Slurm as a job array, with the merge as a job that depends on it. Slurm does all the
// scheduling, so the jobs run on even if the terminal that submitted them is lost.
package slurm

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A Cook is the jobs of one cook.
type Cook struct {
	Array   string   // the shards to run, as in 0-3,7; empty for none
	Shard   []string // the command for one, to which its number is added
	Merge   []string // the command that follows them all, whether they succeed or not
	LogDir  string   // which gets shard-N.log and merge.log
	Options []string // for sbatch
}

// ErrMerge says that the merge was submitted, and did not succeed.
var ErrMerge = errors.New("the merge failed")

// Check returns an error if jobs cannot be submitted from this machine.
func Check() error {
	if _, err := exec.LookPath("sbatch"); err != nil {
		return errors.New("--slurm needs Slurm's sbatch, which is not on the PATH; run this on a login node, or leave --slurm out to cook here")
	}
	return nil
}

// Run submits the jobs and waits for the merge. It passes the array's job id to submitted, and then calls tick every second. If ctx ends,
// the jobs are cancelled.
func (c Cook) Run(ctx context.Context, submitted func(array string), tick func()) error {
	var array string
	wait := []string{"--wait"}
	if c.Array != "" {
		// An interruption here would leave an array whose id nobody knows.
		job := c.sbatch(context.WithoutCancel(ctx), "shard", "shard-%a.log", quote(c.Shard)+` "$SLURM_ARRAY_TASK_ID"`, "--array="+c.Array)
		if err := job.Run(); err != nil {
			return job.refused(err)
		}
		array = job.id()
		wait = append(wait, "--dependency=afterany:"+array)
		submitted(array)
	}
	merge := c.sbatch(ctx, "merge", "merge.log", quote(c.Merge), wait...)
	ended, second := make(chan error), time.NewTicker(time.Second)
	defer second.Stop()
	go func() { ended <- merge.Run() }()
	for {
		select {
		case <-second.C:
			tick()
		case err := <-ended:
			switch {
			case ctx.Err() != nil:
				return errors.Join(ctx.Err(), cancel(merge.id(), array))
			case err != nil && merge.id() == "":
				return errors.Join(merge.refused(err), cancel(array))
			case err != nil:
				return ErrMerge
			}
			return nil
		}
	}
}

type job struct {
	*exec.Cmd
	out, complaints *bytes.Buffer
}

// sbatch puts the user's options after those that they may override, and before those that the cook relies on.
func (c Cook) sbatch(ctx context.Context, name, log, command string, needed ...string) job {
	// Without this, a shard on a node that does not confine its jobs would use every core there.
	const cores = `export GOMAXPROCS="${GOMAXPROCS:-$SLURM_CPUS_ON_NODE}"; `
	j := job{out: new(bytes.Buffer), complaints: new(bytes.Buffer)}
	j.Cmd = exec.CommandContext(ctx, "sbatch", slices.Concat(
		[]string{"--job-name=cook-" + name, "--output=" + filepath.Join(strings.ReplaceAll(c.LogDir, "%", "%%"), log)},
		c.Options, needed, []string{"--parsable", "--wrap=" + cores + "exec " + command})...)
	j.Stdout, j.Stderr = j.out, j.complaints
	return j
}

// id returns what sbatch has printed, without the name of the cluster.
func (j job) id() string {
	id, _, _ := strings.Cut(strings.TrimSpace(j.out.String()), ";")
	return id
}

func (j job) refused(err error) error {
	why, _, _ := strings.Cut(strings.TrimSpace(j.complaints.String()), "\n")
	return fmt.Errorf("sbatch refused the job (%w): %s; check the options given to --sbatch, and that Slurm is running", err, why)
}

func cancel(ids ...string) error {
	if ids = slices.DeleteFunc(ids, func(id string) bool { return id == "" }); len(ids) == 0 {
		return nil
	}
	if out, err := exec.Command("scancel", ids...).CombinedOutput(); err != nil {
		return fmt.Errorf("the jobs %s may still be running, since scancel failed (%w): %s", strings.Join(ids, " and "), err, bytes.TrimSpace(out))
	}
	return nil
}

// quote writes a command for a POSIX shell.
func quote(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return strings.Join(quoted, " ")
}
