package console

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/farfield/farfield"
	"github.com/farfield/farfield/internal/watch"
)

type reloaded struct {
	Restarted bool           `json:"restarted"`
	Blocks    map[string]int `json:"blocks"`
	Cooking   float64        `json:"cook_s"`
	Swapping  float64        `json:"swap_s"`
	Warnings  []string       `json:"warnings,omitempty"`
}

func (r reloaded) Lines() []string {
	var parts []string
	for _, kind := range slices.Sorted(maps.Keys(r.Blocks)) {
		parts = append(parts, fmt.Sprintf("%s %d", kind, r.Blocks[kind]))
	}
	line := fmt.Sprintf("reloaded in %.2f s", r.Cooking+r.Swapping)
	if r.Restarted {
		line += ": everything, since the world has another shape"
	} else if len(parts) > 0 {
		line += ": " + strings.Join(parts, ", ")
	}
	return append(slices.Clip(r.Warnings), line)
}

func (s *Session) reload(ctx context.Context, _ *arguments) (result, error) {
	s.Watcher.Request()
	for {
		// A window goes on drawing meanwhile. A script must not, or how many frames pass would depend on the cook.
		if s.Live {
			if err := s.Step(ctx); err != nil {
				return nil, err
			}
		}
		select {
		case v := <-s.Watcher.Versions:
			answer := s.Show(v)
			if v.Requested {
				return answer.result, answer.Err
			}
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(time.Millisecond):
		}
	}
}

// Show has the engine show a version of the world, if it is sound, and keeps the player on the ground. It must come between commands.
func (s *Session) Show(v watch.Version) Answer {
	for _, file := range v.Read {
		if !s.declared[file] {
			s.declared[file] = true
			s.Guard.Reads(file)
		}
	}
	s.Broken = v.Err
	if v.Err != nil {
		return Answer{Err: v.Err}
	}
	e, c, cooked := s.Engine, s.Camera, time.Now()
	before, _ := e.World().Height(c.X, c.Z) // streaming reports the damage
	done, err := e.Reload(farfield.World{World: v.World, Name: e.World().Name})
	// Even the old world is opened afresh after a failure.
	s.Game.Reload(e.World().World, &c.Pose, before)
	s.Broken = err
	if s.Reloaded != nil {
		s.Reloaded()
	}
	return Answer{reloaded{done.Restarted, done.Blocks, cooked.Sub(v.Started).Seconds(), time.Since(cooked).Seconds(), v.Warnings}, err}
}
