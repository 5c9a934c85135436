package main

import (
	"strings"
	"testing"
)

func TestDiscreteCardGivesUpHalfOfItsBudgetInTenFrames(t *testing.T) {
	c := onDiscrete(t, "DISCRETE_DELAY_MS=3", "DISCRETE_VRAM_MIB=96") // the card has nothing to spare, so an overlap beyond the budget would fail
	o := c.run("bench sample:heavy:48MiB -o flight --path storm --seconds 0.7 --size 96x54 --clock fixed --validate --judge --vram 96MiB --pressure 48MiB@0.2")
	c.audited("flight", 96*mib)
	r := c.report("flight")
	p := r.Pressure
	if p == nil || p.Budget != 48*mib || p.AllocatedBefore < p.Budget*3/2 || p.GaveWayFrames == nil || *p.GaveWayFrames > 10 || *r.Holes != 0 {
		t.Fatalf("%+v, with %d holes\n%s", p, *r.Holes, o.out)
	}
	for _, row := range c.table("flight/frames.csv")[p.Frame+*p.GaveWayFrames-1:] {
		if row["vram_allocated"] > 48*mib || row["vram_allocated"] == 0 {
			t.Fatalf("frame %g has %g bytes allocated", row["frame"], row["vram_allocated"])
		}
	}
	if *p.SharpMin < 0.8 || p.RecoveredFrames == nil || strings.Contains(o.err, "driver") || !strings.Contains(o.out, "Pressure: gave way in") || !strings.Contains(string(c.read("flight/report.html")), "VRAM taken away") {
		t.Errorf("%+v\n%s%s", p, o.out, o.err)
	}
}

func TestAPressureThatCannotHappenIsRefused(t *testing.T) {
	c := newCall(t)
	for flag, want := range map[string]string{"64MiB": "128MiB@3", "64MiB@-1": "128MiB@3", "0@1": "128MiB@3", "64MiB@7": "outside the flight"} {
		if o := c.try("bench sample:tiny -o out --path spin --pressure=" + flag); o.code != 2 || !strings.Contains(o.err, want) {
			t.Errorf("%s: %+v", flag, o)
		}
	}
}
