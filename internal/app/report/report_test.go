package report

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/farfield/farfield/internal/cli"
)

func example() *Report {
	return &Report{
		Schema: Schema, Device: Device{Name: "A card", Type: "discrete"}, World: "sample", Frames: 600,
		Settings: Settings{Size: "640x360", BudgetMs: 1, Switches: map[string]bool{"slicing": true}},
		StreamMs: &Distribution{0.25, 1, 1.5}, Passes: map[string]Distribution{"sky": {1, 2, 3}, "terrain": {4, 5, 6}},
		Hitches: new(0), Sharp: &Sharpness{0.99, 0.9, 0.5}, TimeToSharpS: []*float64{new(0.5), new(0.25), nil},
		VRAM:  VRAM{Budget: 256 << 20, AllocatedPeak: 200 << 20, Pools: map[string]PoolPeak{"pages": {64 << 20, 1 << 20}}},
		Pages: PageChurn{Churn: Churn{Loaded: 12345}}, Digest: new("abc"),
	}
}

// Scripts are written against these names.
func TestTheFieldsOfARunThatMeasuredNothing(t *testing.T) {
	report := summary(NewRecorder(nil))
	report.RAM.RSSPeak, report.GCPauseMs = nil, nil
	got := strings.NewReplacer(`"`, "", " ", "", "\n", "").Replace(saved(t, report.Save))
	const churn = "{loaded:0,evicted:0,reloaded:0"
	want := "{schema:1,partial:false,device:{name:,type:,driver:,software:false},world:," +
		"settings:{size:,clock:,path:,from_s:0,seconds:0,fps:0,disk:,throttle:,cold:false,budget_ms:1,view:,fov:0,error:0,anisotropy:0,switches:null}," +
		"frames:0,limited_by:null,limited_frames:null,frame_ms:null,gpu_ms:null,passes:null,stream_ms:null,stream_wall_ms:null,main_ms:null,select_ms:null,sim_ms:null,roamers:null,hitches:null,over_budget:null,late_frames:null,sharp:null," +
		"time_to_sharp_s:[null],vram:{budget:0,cut_from:null,allocated_peak:0,occupied_peak:0,driver_peak:null,pools:null,cramped:0}," +
		"ram:{budget:0,peak:0,rss_peak:null},world_bytes:{file:0,gpu:0,virtual:null},io:{bytes:0,reads:0,seeks:0,retries:0,failed:0}," +
		"upload:{bytes:0,batches:0,ring_full:0},decode:{on:,gpu_bytes:0,workers_ms:0,kinds_ms:null},laps:null,tiles:" + churn + "},cells:" + churn + "},proxies:" + churn + "},mips:" + churn + "},clusters:" + churn + "},texture_pages:" + churn + "},pages:" + churn + ",composed:null}," +
		"triangles:null,draws:null,fragments_per_pixel:null,barriers:null,allocs_per_frame:null,gc_pause_ms:null,validation_errors:null,digest:null,pressure:null,holes:null,error_px:null}"
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestLoad(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "report.json")
	must(t, example().Save(path))
	if got, err := Load(dir); err != nil || !reflect.DeepEqual(got, example()) {
		t.Errorf("got %+v, %v", got, err)
	}
	for text, want := range map[string]string{
		"\uFEFF{\"schema\":1,\r\n\"later\":2}": "",
		"":                                     "report.json:1: not JSON",
		"{\n\"schema\":1,\n":                   "report.json:3: not JSON",
		`[{"vram":1}]`:                         "report.json is not a report",
		`{"name":"x"}`:                         "report.json is not a report",
		`{"schema":2,"frames":"many"}`:         "report.json has schema 2",
		`{"schema":1,"io":{"bytes":"1MB"}}`:    "report.json: io.bytes cannot be this string",
	} {
		must(t, os.WriteFile(path, []byte(text), 0o600))
		if _, err := Load(path); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %s", text, err, want)
		}
	}
}

func TestRequirements(t *testing.T) {
	for text, missed := range map[string]string{
		"sharp.mean>=0.99": "", " 'Sharp.Mean ≥ 99%' ": "", "sharp.mean>0.99": "sharp.mean is 0.99",
		"hitches=0": "", "hitches==1": "hitches is 0", "hitches!=0": "hitches is 0", "hitches != 1": "", "frames<600": "frames is 600",
		"vram.allocated_peak<=200MiB": "", "vram.allocated_peak<0.1 gb": "vram.allocated_peak is 209715200 (200 MiB)",
		"vram.pools.pages.occupied_peak==1M": "", "vram.pools.*.allocated_peak<65M": "", "pages.loaded>1e4": "",
		"stream_ms.p50<=250us": "", "stream_ms.max<=1.25ms": "stream_ms.max is 1.5", "settings.budget_ms==1": "",
		"time_to_sharp_s[1]<300ms": "", "time_to_sharp_s.0<0.5": "time_to_sharp_s.0 is 0.5",
		"time_to_sharp_s<1": "time_to_sharp_s.2 is null", "time_to_sharp_s[*]<0.4": "time_to_sharp_s.0 is 0.5",
		"time_to_sharp_s[3]<1": "time_to_sharp_s.3 is not in the report",
		"passes.sky.max<=3":    "", "passes.*.p99<3": "passes.terrain.p99 is 5", "passes.hud.max<1": "passes.hud.max is not in the report",
		"gpu_ms.max<1": "gpu_ms.max is null", "validation_errors!=1": "validation_errors is null",
	} {
		var q Requirement
		must(t, q.UnmarshalText([]byte(text)))
		err := Check(example(), []Requirement{q})
		exit, _ := errors.AsType[*cli.Error](err)
		if (err == nil) != (missed == "") || err != nil && (exit.Code != cli.ExitRequirement || !strings.HasSuffix(err.Error(), missed)) {
			t.Errorf("%s gave %v, want %q", text, err, missed)
		}
	}
}

func TestRequirementsThatCannotBeMeant(t *testing.T) {
	for text, want := range map[string]string{
		"sharp.mean": "in quotes", "sharp.mean=>1": "is not a field, a comparison", "0<hitches<3": "is not a field, a comparison",
		"sharp.men>=1": "did you mean sharp.mean?", "hitchs<1": "did you mean hitches?", "stream_ms.p95<1": "did you mean stream_ms.p99?",
		"vram.pools.page.allocated_peak<1": "did you mean vram.pools.pages.allocated_peak?",
		"time_to_sharp_s[-1]<1":            "did you mean time_to_sharp_s.*?",
		"sharp>0.9":                        "name one, such as sharp.mean or sharp.p1", "device.name==3": "device.name is not a number",
		"sharp.mean>0,9": `"0,9" is not a number`, "triangles.max<5M": `"5M" is not a number`, "frames<NaN": "is not a number",
		"io.bytes<lots": "is not a size",
	} {
		if err := new(Requirement).UnmarshalText([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %s", text, err, want)
		}
	}
}

func TestCompareLeadsWithTheBudgetsAndThenWithWhatLimitedTheRuns(t *testing.T) {
	a, b := example(), example()
	b.VRAM.Budget, b.VRAM.CutFrom, b.RAM.Budget, b.Settings.Disk, b.LimitedBy = 96<<20, new(int64(4<<30)), 64<<20, "dvd", new(LimitVRAM)
	const want = "The runs differ in|A|B\nvram.budget|256 MiB|96 MiB (cut by the driver from 4 GiB)\nram.budget|0 B|64 MiB\nsettings.disk|–|dvd\n\n" +
		"Figure|A|B|B/A\nlimited_by|–|vram|\nvram.occupied_peak|"
	if text := regexp.MustCompile(`   +`).ReplaceAllString(Compare("a", a, "b", b), "|"); !strings.HasPrefix(text, "A: a\nB: b\n\n"+want) {
		t.Errorf("got\n%s", text)
	}
}

func TestCompareCountsPressureAmongTheSettings(t *testing.T) {
	a, b := example(), example()
	b.Pressure = &Pressure{AskedBytes: 64 << 20, AtS: 3}
	if text := regexp.MustCompile(`   +`).ReplaceAllString(Compare("a", a, "b", b), "|"); !strings.Contains(text, "differ in|A|B\npressure|–|64 MiB at 3.0 s\n") {
		t.Errorf("got\n%s", text)
	}
}

func TestCompare(t *testing.T) {
	a, b := example(), example()
	if text := Compare("a", a, "b", b); !strings.Contains(text, "settings are the same") || !strings.Contains(text, "digests match") {
		t.Errorf("equal reports gave\n%s", text)
	}
	b.Device.Name, b.Device.Software, b.Partial, b.Digest = "Other\x1b\tcard", true, true, new("abd")
	b.Settings.Switches["slicing"], b.StreamMs.Max, b.Hitches, b.Sharp = false, 6, new(3), nil
	b.Passes["objects"] = Distribution{Max: 2}
	text := regexp.MustCompile(`   +`).ReplaceAllString(Compare("a", a, "b", b), "|")
	for _, want := range []string{
		"B: b (software device) (interrupted)", `device.name|A card|Other\u001b\u0009card`, "settings.switches.slicing|true|false",
		"stream_ms.max|1.5 ms|6 ms|4.00×", "hitches|0|3|–", "sharp.mean|0.990|–|–", "passes.objects.max|–|2 ms|–",
		"vram.budget|256 MiB|256 MiB|=", "pages.loaded|12,345|12,345|=", "digests differ",
	} {
		if !strings.Contains(text, want) || strings.Contains(text, "gpu_ms") {
			t.Fatalf("no %q, or a row for gpu_ms, in\n%s", want, text)
		}
	}
}
