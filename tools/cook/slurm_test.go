//go:build slurm

package main

import (
	"bytes"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"
)

var world = flag.String("world", "../../examples/island/world.toml --texel-size 0.2", "the input of the Slurm test, and its flags")

// seconds adds up the processor time that some cooks have reported.
func seconds(logs ...[]byte) (sum float64) {
	for _, match := range regexp.MustCompile(`with ([\d.]+) s of processor time`).FindAllSubmatch(bytes.Join(logs, nil), -1) {
		sum += must(strconv.ParseFloat(string(match[1]), 64))
	}
	return sum
}

// `make slurm` runs this beside a Slurm of its own.
func TestSlurmRedoesOnlyAKilledShard(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "it's 100%a folder") // which the shell and sbatch must both leave alone
	must(0, os.Mkdir(dir, 0o777))
	program, work := filepath.Join(dir, "cook"), filepath.Join(dir, "work")
	if out, err := exec.Command("go", "build", "-o", program, ".").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	build := func(output string, flags ...string) *exec.Cmd {
		return exec.Command(program, append(append([]string{"build", "-o", filepath.Join(dir, output)}, strings.Fields(*world)...), flags...)...)
	}
	onSlurm := func(options string) *exec.Cmd {
		return build("sharded.ffw", "--slurm", "--shards", "8", "--plan", work, "--sbatch="+options)
	}
	if said, err := onSlurm("--partition nowhere").CombinedOutput(); err == nil || !strings.Contains(string(said), "nvalid partition") {
		t.Fatalf("a wrong option gave %v\n%s", err, said)
	}

	var said bytes.Buffer
	first := onSlurm("--comment=mine")
	first.Stderr = &said
	must(0, first.Start())
	victim := killAShardAtWork(t, work)
	if err := first.Wait(); err == nil || !strings.Contains(said.String(), "shard "+victim+" is missing") {
		t.Fatalf("with shard %s killed, the cook gave %v\n%s", victim, err, &said)
	}
	if _, err := os.Stat(filepath.Join(dir, "sharded.ffw")); err == nil {
		t.Fatal("a world was merged without that shard")
	}
	second, err := onSlurm("--comment=mine").CombinedOutput()
	if err != nil || !strings.Contains(string(second), "Submitted 1 of 8 shards ("+victim+")") {
		t.Fatalf("the second call gave %v\n%s", err, second)
	}
	t.Logf("\n%s%s", &said, second)

	single := must(build("single.ffw").CombinedOutput())
	if !bytes.Equal(must(os.ReadFile(filepath.Join(dir, "sharded.ffw"))), must(os.ReadFile(filepath.Join(dir, "single.ffw")))) {
		t.Error("the sharded world differs from a single cook's")
	}
	var shards float64
	for number := range 8 {
		shards += seconds(must(os.ReadFile(filepath.Join(work, "cook-logs", "shard-"+strconv.Itoa(number)+".log"))))
	}
	merge := seconds(must(os.ReadFile(filepath.Join(work, "cook-logs", "merge.log"))))
	t.Logf("Processor seconds: one cook %.2f; the finished shards %.2f; the merge %.2f; planning and waiting %.2f", seconds(single), shards, merge, seconds(second))
}

// killAShardAtWork waits until some steps are stored, and sends SIGKILL to a running shard that has the user's option. It returns its number.
func killAShardAtWork(t *testing.T, work string) string {
	for deadline := time.Now().Add(10 * time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if steps, _ := os.ReadDir(filepath.Join(work, "steps", "0")); len(steps) < 2 {
			continue
		}
		running := strings.Fields(string(must(exec.Command("squeue", "--noheader", "--array", "--states=RUNNING", "--name=cook-shard", "--format=%i %K %k").Output())))
		if len(running) >= 3 && running[2] == "mine" && exec.Command("scancel", "--full", "--signal=KILL", running[0]).Run() == nil {
			return running[1]
		}
	}
	t.Fatal("no shard started")
	return ""
}
