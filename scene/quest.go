package scene

import (
	"fmt"
	"slices"

	"github.com/farfield/farfield/scene/internal/save"
)

// The types of quest, which are also the deeds that count for them.
const (
	questFell  = "fell"
	questLoot  = "loot"
	questOpen  = "open"
	questBuild = "build"
)

// A Quest is a villager's request.
type Quest struct {
	Giver     ID     `json:"id"`
	Name      string `json:"name"`
	Type      string `json:"type"` // fell, loot, open or build
	Goal      int    `json:"goal"`
	Progress  int    `json:"progress"`
	Reward    int    `json:"reward"`    // coins
	Completed bool   `json:"completed"` // the reward has been paid
}

// offer returns the quest that a villager carries. It follows from the id, so that a villager takes no room in a save.
func offer(giver uint64) save.Quest {
	types := [...]struct{ deed, name string }{
		{questFell, "Fell %d trees"}, {questLoot, "Loot %d chests"}, {questOpen, "Open %d doors"}, {questBuild, "Place %d things"},
	}
	t, goal := types[mix(giver, 1)%uint64(len(types))], 2+int(mix(giver, 2)%2)
	names := [...]string{"Ada", "Bruno", "Clio", "Dario", "Edda", "Falk", "Gesa", "Hanno", "Ilse", "Jost", "Kaja"}
	return save.Quest{
		Giver: giver, Type: t.deed, Goal: goal, Reward: goal * (10 + 5*int(mix(giver, 3)%5)),
		Name: fmt.Sprintf(t.name, goal) + " for " + names[mix(giver, 4)%uint64(len(names))],
	}
}

func (c *Scene) questOf(giver uint64) int {
	return slices.IndexFunc(c.player.Quests, func(q save.Quest) bool { return q.Giver == giver })
}

func (c *Scene) villagerState(id uint64) string {
	switch i := c.questOf(id); {
	case i < 0:
		return "offering"
	case c.player.Quests[i].Completed:
		return "completed"
	case c.player.Quests[i].Progress == c.player.Quests[i].Goal:
		return "ready"
	}
	return "accepted"
}

// talk accepts a villager's quest, or is paid for it.
func (c *Scene) talk(villager []edit) {
	// The store and the history share the old list.
	p, i, quests := &c.player, c.questOf(villager[0].ID), slices.Clone(c.player.Quests)
	switch {
	case i < 0:
		c.remember(villager)
		quests = append(quests, offer(villager[0].ID))
	case !quests[i].Completed && quests[i].Progress == quests[i].Goal:
		c.remember(villager)
		quests[i].Completed, p.Coins = true, p.Coins+quests[i].Reward
	}
	p.Quests, p.changed = quests, true
	c.stage()
}

// credit counts a deed that was done to an object.
func (c *Scene) credit(deed string, id uint64) {
	p := &c.player
	p.Quests, p.changed = slices.Clone(p.Quests), true
	for i := range p.Quests {
		if q := &p.Quests[i]; q.Type == deed {
			q.Progress = min(q.Progress+1, q.Goal)
		}
	}
	switch deed {
	case questLoot:
		p.Coins += 5 + int(mix(id, 0)%20)
	case questBuild:
		p.Made++
	}
}

// Quests appends those that the player has accepted, in that order, and returns the coins from them and from chests.
func (c *Scene) Quests(dst []Quest) (quests []Quest, coins int) {
	for _, q := range c.player.Quests {
		dst = append(dst, Quest{ID(q.Giver), q.Name, q.Type, q.Goal, q.Progress, q.Reward, q.Completed})
	}
	return dst, c.player.Coins
}
