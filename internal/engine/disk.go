package engine

import (
	"fmt"
	"strings"
	"time"

	"github.com/farfield/farfield/internal/cli"
	"github.com/farfield/farfield/streamer"
)

// A Disk is a modelled drive. The zero Disk is none.
type Disk struct {
	streamer.Drive
	Name string
}

// UnmarshalText reads a drive's name, or its rate and seek time.
func (d *Disk) UnmarshalText(text []byte) error {
	name := strings.ToLower(strings.TrimSpace(string(text)))
	if drive, ok := map[string]streamer.Drive{"dvd": streamer.DVD, "hdd": streamer.HDD, "ssd": streamer.SSD}[name]; ok {
		*d = Disk{Drive: drive, Name: name}
		return nil
	}
	var rate cli.Rate
	comma := strings.LastIndex(name, ",")
	seek, err := time.ParseDuration(strings.ReplaceAll(name[comma+1:], " ", ""))
	if comma < 0 || err != nil || seek < 0 || seek > time.Minute || rate.UnmarshalText([]byte(name[:comma])) != nil {
		return fmt.Errorf("%q is not a drive; write dvd, hdd, ssd, or a rate and a seek time like 200KB/s,100ms", text)
	}
	*d = Disk{Drive: streamer.Drive{Rate: float64(rate), Seek: seek}, Name: fmt.Sprintf("%v,%v", rate, seek)}
	return nil
}
