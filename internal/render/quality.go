package render

import (
	"fmt"
	"strings"
)

// A Quality chooses the costly effects. It is fixed for the life of a Renderer.
type Quality int

const (
	// Low has the sky, the haze, the shadows of mountains and still water, all in the main pass.
	Low Quality = iota
	// High adds the shadows of objects, occlusion in corners, clouds, ripples, reflections and anti-aliasing.
	High
)

// String returns "low" or "high".
func (q Quality) String() string {
	if q == High {
		return "high"
	}
	return "low"
}

// MarshalText returns the quality's name.
func (q Quality) MarshalText() ([]byte, error) { return []byte(q.String()), nil }

// UnmarshalText parses a quality's name.
func (q *Quality) UnmarshalText(text []byte) error {
	switch strings.ToLower(strings.TrimSpace(string(text))) {
	case "low":
		*q = Low
	case "high":
		*q = High
	default:
		return fmt.Errorf("%q is not a quality; choose low or high", text)
	}
	return nil
}
