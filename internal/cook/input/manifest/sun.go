package manifest

import (
	"fmt"
	"math"
	"time"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/units"
)

func sun(t *Table) *assets.Sun {
	s := assets.Sun{Time: assets.DefaultSun.Time, Latitude: t.number("latitude", assets.DefaultSun.Latitude)}
	t.Want(math.Abs(s.Latitude) <= 90, "latitude", "degrees north, from -90 to 90")
	if t.Has("time") {
		// TOML has times of its own, such as 18:30:00 without quotes. They print as they were written.
		var typed units.TimeOfDay
		err := typed.UnmarshalText(fmt.Append(nil, t.value("time")))
		t.Want(err == nil, "time", `a time of day, such as "18:30"`)
		s.Time = time.Duration(typed)
	}
	return &s
}
