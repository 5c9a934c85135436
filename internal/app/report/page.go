package report

import (
	"bufio"
	"bytes"
	"cmp"
	"embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html/template"
	"image"
	"image/jpeg"
	"maps"
	"slices"
	"sync"

	"github.com/farfield/farfield/internal/cli"
	"github.com/farfield/farfield/internal/output"
)

//go:embed pages
var pageFiles embed.FS

// templates escape everything that they are given, so a name from a user's file is only ever text.
var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"picture": picture,
		"figure":  (*Report).format,
		"percent": func(v float64) string { return fmt.Sprintf("%.2f%%", v) },
	}).ParseFS(pageFiles, "pages/*"))
})

// A heading is the top of any page.
type heading struct {
	Kind, Title, World string
	Device             Device
	Partial            bool
	Failure            string
	Facts, Credits     []string
}

func savePage[T any](path, name string, page T) error {
	return output.Write(path, func(w *bufio.Writer) error { return templates().ExecuteTemplate(cli.TextWriter{Writer: w}, name, page) })
}

// picture returns an image as a data URL, so that a page is one file.
func picture(img image.Image) (template.URL, error) {
	var encoded bytes.Buffer
	err := jpeg.Encode(&encoded, img, &jpeg.Options{Quality: 90})
	return template.URL("data:image/jpeg;base64," + base64.StdEncoding.EncodeToString(encoded.Bytes())), err
}

// facts lists the settings that a reader must know first.
func (s Settings) facts() (facts []string) {
	add := func(when bool, fact string) {
		if when {
			facts = append(facts, fact)
		}
	}
	add(s.Size != "", s.Size)
	add(s.Clock != "", s.Clock+" clock")
	add(s.Disk != "", "disk "+s.Disk)
	add(s.Throttle != "", "throttled to "+s.Throttle)
	add(s.Cold, "cold cache")
	add(cmp.Or(s.View, "lit") != "lit", "view "+s.View)
	for _, name := range slices.Sorted(maps.Keys(s.Switches)) {
		add(!s.Switches[name], name+" off")
	}
	return facts
}

func saveJSON[T any](path string, value T) error {
	return output.Write(path, func(w *bufio.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(value)
	})
}
