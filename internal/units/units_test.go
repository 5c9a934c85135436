package units

import (
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/farfield/farfield/internal/seeded"
)

func TestSizesAsPeopleTypeThem(t *testing.T) {
	for text, want := range map[string]Size{
		"256MiB": 256 << 20, "256M": 256 << 20, "256 mb": 256 << 20, "1.5 gb": 3 << 29, " 2Gi ": 2 << 30, "4096": 4096,
		"7B": 7, "0": 0, ".5k": 512, "1T": 1 << 40, "1,5 GB": 3 << 29, "0,25G": 1 << 28, "64\u00a0MiB": 64 << 20, "1e3": 1000,
	} {
		var got Size
		if err := got.UnmarshalText([]byte(text)); err != nil || got != want {
			t.Errorf("%q: got %d, %v; want %d", text, got, err, want)
		}
	}
	// 1,024M is a gibibyte to some and a mebibyte to others.
	for _, text := range []string{"", "MiB", "-1M", "lots", "NaN", "inf", "1X", "1iB", "1KM", "1e30", "1,024M", "1.2.3", "5%"} {
		if err := new(Size).UnmarshalText([]byte(text)); err == nil || !strings.Contains(err.Error(), "like 256MiB") {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestRates(t *testing.T) {
	for text, want := range map[string]Rate{"200KB/s": 2e5, "8M": 8e6, "1 MiB/S": 1 << 20, "0.5gb/s": 5e8, "12": 12} {
		var got Rate
		if err := got.UnmarshalText([]byte(text)); err != nil || got != want {
			t.Errorf("%q: got %g, %v; want %g", text, got, err, want)
		}
	}
	for _, text := range []string{"0", "/s", "8MB/h", "8Mbit/s", "fast"} {
		if new(Rate).UnmarshalText([]byte(text)) == nil {
			t.Errorf("%q was accepted", text)
		}
	}
	if got := Rate(8.25e6).String(); got != "8.25MB/s" {
		t.Errorf("got %s", got)
	}
}

func TestTimesOfDay(t *testing.T) {
	for typed, want := range map[string]string{
		"18:30": "18:30", " 7:05 ": "07:05", "6:30 PM": "18:30", "12am": "00:00", "9": "09:00", "24:00": "00:00", "0:00": "00:00", "18:30:15": "18:30:15",
		"": "", "25:00": "", "18:60": "", "18.5": "", "-1": "", "noonish": "",
	} {
		var got TimeOfDay
		if err := got.UnmarshalText([]byte(typed)); (err != nil) != (want == "") || err == nil && (got == 0 || got.String() != want) {
			t.Errorf("%q gave %v, %v", typed, got, err)
		}
	}
}

func TestDims(t *testing.T) {
	for _, text := range []string{"640x360", "640X360", " 640 × 360 "} {
		var got Dims
		if err := got.UnmarshalText([]byte(text)); err != nil || got.String() != "640x360" {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "640", "640x", "0x360", "-1x5", "1x2x3", "1.5x2", "99999999999x1"} {
		if new(Dims).UnmarshalText([]byte(text)) == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

func TestAPrintedSizeReadsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var got Size
		want := Size(rapid.Int64Range(0, 1<<55).Draw(t, "bytes"))
		if err := got.UnmarshalText([]byte(want.String())); err != nil || math.Abs(float64(got-want)) > 0.005*float64(want) {
			t.Fatalf("%d prints as %v, which reads as %d: %v", want, want, got, err)
		}
	})
}
