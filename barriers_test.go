package farfield_test

import (
	"testing"

	"github.com/farfield/farfield"
	"github.com/farfield/farfield/internal/app/report"
)

// Closing the engine fails the test if the validation layer has found a hazard.
func TestBarriersNameTheirResourcesAndPassSynchronizationValidation(t *testing.T) {
	t.Setenv("VK_LAYER_ENABLES", "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT")
	o, camera := options(t), inTown().Camera()
	o.Validate, o.Quality = true, farfield.QualityHigh
	o.Log = func(message string) { t.Log(message) }
	e := open(t, o)
	device, _ := e.GPU()
	for range 24 {
		camera.Position[0]++
		check(e.Frame(camera))
		if all, global := device.Barriers(); all == 0 || global > 0 {
			t.Fatalf("%d of %d barriers cover all memory", global, all)
		}
	}
	if r := must(report.OfLastFrame(e)); r.Barriers.P50 < 1 || r.FragmentsPerPixel == nil || r.FragmentsPerPixel.P50 < 1 {
		t.Errorf("the report has %+v barriers and %+v fragments a pixel", r.Barriers, r.FragmentsPerPixel)
	}
}
