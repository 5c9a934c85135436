package main

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/farfield/farfield/internal/cli/clitest"
)

func TestMissingAndStaleShardsAreNamedAndNeverMerged(t *testing.T) {
	inputs := clitest.Manifest(t)
	refused := func(code int, want string, args ...string) {
		t.Helper()
		if _, said := call(t, code, args...); !strings.Contains(said, want) {
			t.Errorf("%s: got %q, want %q in it", args, said, want)
		}
		if _, err := os.Stat("merged.ffw"); err == nil {
			t.Fatalf("%s wrote a world", args)
		}
	}
	plan, merge := []string{"build", "world.toml", "--plan", "work", "--shards", "5"}, []string{"merge", "work", "-o", "merged.ffw"}
	refused(1, "work has no plan.json", merge...)
	refused(2, "--shards needs --plan or --slurm", "build", "world.toml", "-o", "merged.ffw", "--shards", "2")
	refused(2, "from 1 to 10000", "build", "world.toml", "--plan", "work", "--shards", "0")
	call(t, 0, plan...)
	if got := decode[struct{ Shards int }](string(must(os.ReadFile("work/plan.json")))); got.Shards != 5 {
		t.Errorf("plan.json has %+v", got)
	}
	refused(2, "has the shards 0 to 4", "shard", "work", "5")
	call(t, 0, "shard", "work", "3")
	refused(1, "shards 0-2,4 are missing", merge...)
	write(t, "work/shard-2.json", must(os.ReadFile("work/shard-3.json")))
	refused(1, "shards 0-1,4 are missing, and shard 2 is stale", merge...)

	write(t, "world.toml", bytes.Replace(inputs["world.toml"], []byte("yaw = 170"), []byte("yaw = 10"), 1))
	refused(1, "world.toml has changed", "shard", "work", "0")
	refused(1, "world.toml has changed", merge...)
	call(t, 0, plan...)
	for _, number := range []string{"4", "2", "0", "1"} {
		call(t, 0, "shard", "work", number)
	}
	refused(1, "shard 3 is stale", merge...)
	call(t, 0, "shard", "work", "3")

	whole := must(os.ReadFile("work/plan.json"))
	write(t, "work/plan.json", bytes.Replace(whole, []byte(`"shards": 5`), []byte(`"shards": 4`), 1))
	refused(1, "has been edited", merge...)
	write(t, "work/plan.json", bytes.Replace(whole, []byte(`"cook_program": "`), []byte(`"cook_program": "0`), 1))
	refused(1, "another build of cook", merge...)

	call(t, 0, plan...) // the same plan again, so its shards still count
	call(t, 0, merge...)
	call(t, 0, "build", "world.toml", "-o", "single.ffw")
	if !bytes.Equal(must(os.ReadFile("merged.ffw")), must(os.ReadFile("single.ffw"))) {
		t.Error("the merged world differs from a single cook's")
	}
}

func TestSlurmIsLookedForBeforeAnyWork(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("PATH", "")
	if _, said := call(t, 1, "sample", "tiny", "--slurm", "-o", "w.ffw"); !strings.Contains(said, "not on the PATH") || len(must(os.ReadDir("."))) > 0 {
		t.Errorf("it said %q, and left %v", said, must(os.ReadDir(".")))
	}
}
