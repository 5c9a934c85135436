//go:build linux

package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"
)

var everyFault = flag.Bool("every", false, "try every allocation and many more moments, which takes minutes")

// saved makes a game in which a tree has been planted, and returns a check that it still has.
func (c *call) saved() (intact func(after string)) {
	plain := *c
	plain.launcher, plain.env, plain.stdin = nil, nil, "goto 1387 1164\nplace spruce-0 1388 1164\nsave\n"
	plain.run("script sample:tiny - --size 16x9 --save game")
	return func(after string) {
		plain.stdin = "goto 1387 1164\nobjects 1.5\n"
		if o := plain.try("script sample:tiny - --size 16x9 --save game"); o.code != 0 || o.err != "" || !strings.Contains(o.out, "spruce-0") {
			c.t.Fatalf("after %s, the game is not as it was saved: %+v", after, o)
		}
	}
}

// flightWithFault is a short flight with a change of budget, so that the large allocations are made twice.
const flightWithFault = "goto 1387 1164\nvram 120MiB\nwait 0.2\nsave\nwait 0.1\n"

// survives runs it, and reports whether it carried on. If not, it must have said why in a line.
func (c *call) survives(fault, cause string) bool {
	faulty := *c
	faulty.env, faulty.stdin = append([]string{fault}, c.env...), flightWithFault
	o := faulty.try("script sample:tiny - --size 16x9 --save game --vram 100MiB")
	var a audit
	check(json.Unmarshal(c.read("audit.json"), &a))
	lines := strings.Split(strings.TrimSpace(o.err), "\n")
	if o.code > 1 || o.code < 0 || o.code == 1 && (len(lines) > 2 || !strings.Contains(lines[len(lines)-1], cause)) || !a.Destroyed || a.Leaked != 0 {
		c.t.Errorf("with %s: %+v, and %+v", fault, o, a)
	}
	c.t.Logf("%s: exit %d. %s", fault, o.code, o.err)
	return o.code == 0
}

func (c *call) counted() (n struct {
	Allocations int `json:"allocations"`
	Submits     int `json:"graphics_submits"`
},
) {
	if !c.survives("DISCRETE_FAIL_ALLOC=0", "") {
		c.t.Fatal("it fails with no fault")
	}
	check(json.Unmarshal(c.read("audit.json"), &n))
	return n
}

func TestDiscreteFaultsEndInLessOrInAClearMessage(t *testing.T) {
	c := onDiscrete(t, "DISCRETE_DELAY_MS=0")
	intact, n := c.saved(), c.counted()
	allocations, submits := n.Allocations/4, n.Submits/2
	if *everyFault {
		allocations, submits = 1, 7
	}
	carriedOn := 0
	for fail := n.Allocations; fail > 0; fail -= allocations {
		if c.survives(fmt.Sprint("DISCRETE_FAIL_ALLOC=", fail), "out of memory; close other programs") {
			carriedOn++
		}
	}
	if carriedOn == 0 {
		t.Errorf("none of %d allocations can fail without ending the run", n.Allocations)
	}
	intact("failed allocations")
	for lose := 1; lose < n.Submits; lose += submits {
		if c.survives(fmt.Sprint("DISCRETE_LOSE_AFTER=", lose), "device was lost") {
			t.Errorf("it did not notice the loss of the device after %d submissions", lose)
		}
	}
	intact("lost devices")
}

func TestCtrlCAtAnyMomentEndsARunCleanly(t *testing.T) {
	c := newCall(t)
	intact := c.saved()
	c.stdin = "goto 1387 1164\n" + strings.Repeat("wait 0.1\nsave\n", 10000)
	calls, moments := []string{"script sample:tiny -", "bench sample:tiny -o out"}, []int{30, 900}
	if *everyFault {
		calls = append(calls, "sweep sample:tiny -o out --poses 200", "suite sample:tiny -o out", "shot sample:tiny -o shot.png --disk 20KB/s,1s")
		moments = []int{0, 5, 10, 20, 40, 80, 150, 250, 400, 600, 900, 1500, 2500}
	}
	for _, call := range calls {
		for _, ms := range moments {
			var messages strings.Builder
			cmd := c.command(call, "--size 16x9 --save game")
			cmd.Stderr = &messages
			check(cmd.Start())
			time.Sleep(time.Duration(ms) * time.Millisecond)
			check(cmd.Process.Signal(os.Interrupt))
			_ = cmd.Wait() // the status tells
			status, _ := cmd.ProcessState.Sys().(syscall.WaitStatus)
			// Before it has a handler, a process has done nothing either.
			early := status.Signal() == syscall.SIGINT && messages.Len() == 0
			if !early && (status.ExitStatus() != 130 || !strings.Contains(messages.String(), "interrupted")) {
				t.Errorf("%s, after %d ms: %v\n%s", call, ms, cmd.ProcessState, &messages)
			}
		}
	}
	intact("Ctrl-C")
}
