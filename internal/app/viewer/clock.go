package viewer

import (
	"cmp"
	"time"

	"github.com/farfield/farfield/internal/units"
)

// clockRate is the time of day that passes in a second while the clock runs.
const clockRate = 15 * time.Minute

// toggleClock starts or stops the clock. In edit mode its key belongs to the editor.
func (v *viewer) toggleClock() {
	switch {
	case v.editor.editing:
		v.editKey('T')
	case v.clockRate != 0:
		v.clockRate, v.e.Settings.Time = 0, cmp.Or(v.e.TimeOfDay().Round(time.Minute), units.Day)
		v.log.add("time=" + units.TimeOfDay(v.e.TimeOfDay()).String())
	case v.shifted:
		v.clockRate = -clockRate
	default:
		v.clockRate = clockRate
	}
}

func (v *viewer) runClock(seconds float64) {
	if v.clockRate != 0 {
		passed := time.Duration(seconds * float64(v.clockRate))
		v.e.Settings.Time = cmp.Or((v.e.TimeOfDay()+passed+units.Day)%units.Day, units.Day)
	}
}
