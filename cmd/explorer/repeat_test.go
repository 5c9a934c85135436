package main

import "testing"

func TestTheSameCallGivesTheSameDigest(t *testing.T) {
	const flight = "--path teleport --from 0.8 --seconds 0.5 --size 96x54 --disk hdd --dump 29"
	c := newCall(t)
	first := c.bench("first", flight)
	if first.Tiles.Loaded == 0 || first.Cells.Evicted == 0 || first.Pages.Loaded == 0 || first.Mips.Loaded == 0 {
		t.Fatalf("the flight streams too little to tell: %+v", first)
	}
	for _, threads := range []string{"1", "8"} {
		c.env = []string{"GOMAXPROCS=" + threads}
		again := c.bench("again", flight)
		if *again.Digest != *first.Digest || again.IO != first.IO || *again.Sharp != *first.Sharp {
			t.Errorf("on %s threads: digest %s, %+v, %+v; before: %s, %+v, %+v",
				threads, *again.Digest, again.IO, again.Sharp, *first.Digest, first.IO, first.Sharp)
		}
		if !samePicture(c.picture("first/frame-000029.png"), c.picture("again/frame-000029.png")) {
			t.Errorf("on %s threads the last frame is another picture", threads)
		}
	}
	if other := c.bench("other", flight, "--disk ssd"); *other.Digest == *first.Digest {
		t.Error("another drive gives the same digest")
	}
}

func TestASettledFrameIsTheSameOnEveryDrive(t *testing.T) {
	c := newCall(t)
	want := c.shot(inTown())
	for _, flags := range []string{"--disk dvd", "--disk 200KB/s,100ms", "--throttle 2MB/s --budget 50us", "--disk ssd --set slicing=off"} {
		if got := c.shot(inTown(), flags); !samePicture(got, want) {
			t.Errorf("%s: another picture, at %.1f dB", flags, psnr(got, want))
		}
	}
}
