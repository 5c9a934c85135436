package vram

import "github.com/farfield/farfield/streamer"

// DropChanged drops the items that differ in a new version of the world.
func (c *VictimCache) DropChanged(compare func(streamer.Key) (streamer.Item, streamer.Change)) {
	for s := slot(1); int(s) <= c.policy.len; s++ {
		e := c.policy.at(s)
		if !c.holds(e) {
			continue
		}
		if _, change := compare(e.key()); change != streamer.Unchanged {
			c.drop(s)
		}
	}
}
