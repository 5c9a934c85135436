//go:build linux

package upload_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// The other tests run again on a device with a late transfer queue, unmappable memory and readbacks that are not coherent.
func TestOnADiscreteCard(t *testing.T) {
	const run = "../../shared/discrete/run"
	if _, err := os.Stat(run); err != nil {
		t.Skipf("the discrete card's layer is not beside the repository: %v", err)
	} else if testing.Short() {
		t.Skip("-short leaves out other processes")
	}
	digest := lockstepDigest(t)
	for _, granularity := range []string{"fine", "coarse"} {
		report := filepath.Join(t.TempDir(), "audit.json")
		child := exec.Command(run, os.Args[0], "-test.v", "-test.skip", t.Name()+"|TestTheRing|TestAFIFO")
		child.Env = append(os.Environ(), "DISCRETE_GRANULARITY="+granularity, "DISCRETE_REPORT="+report, "DISCRETE_VALIDATE=0", "DISCRETE_DELAY_MS=5")
		out, err := child.CombinedOutput()
		if err != nil || !strings.Contains(string(out), digest) {
			t.Fatalf("%s: %v; want %s\n%s", granularity, err, digest, out)
		}
		var audit struct {
			Transfers int `json:"transfer_submits"`
			Leaked    int `json:"live_allocations"`
			IdleWaits int `json:"wait_idle_calls"`
			Destroyed bool
		}
		check(json.Unmarshal(must(os.ReadFile(report)), &audit))
		// Only closing a device may wait, and these tests open no more than two each on the whole.
		if audit.Transfers == 0 || audit.Leaked != 0 || audit.IdleWaits > 2*strings.Count(string(out), "=== RUN") || !audit.Destroyed {
			t.Errorf("%s: %+v", granularity, audit)
		}
	}
}
