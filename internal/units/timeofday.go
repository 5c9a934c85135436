package units

import (
	"cmp"
	"fmt"
	"strings"
	"time"
)

// Day is the length of one.
const Day = 24 * time.Hour

// A TimeOfDay is the time since midnight, written like 18:30, 6:30pm or 18. Midnight itself is a whole Day, so that zero can mean none.
type TimeOfDay time.Duration

// UnmarshalText parses a TimeOfDay.
func (t *TimeOfDay) UnmarshalText(text []byte) error {
	typed := strings.ToLower(strings.Join(strings.Fields(string(text)), ""))
	if typed == "24:00" {
		typed = "0:00"
	}
	for _, layout := range []string{"15:04", "15:04:05", "15", "3:04pm", "3pm"} {
		if parsed, err := time.Parse(layout, typed); err == nil {
			*t = TimeOfDay(cmp.Or(parsed.Sub(parsed.Truncate(Day)), Day))
			return nil
		}
	}
	return fmt.Errorf("%q is not a time of day; write it like 18:30", text)
}

// String returns the time as in 18:30, with the seconds if it has any.
func (t TimeOfDay) String() string {
	return strings.TrimSuffix(time.Time{}.Add(time.Duration(t)).Format(time.TimeOnly), ":00")
}
