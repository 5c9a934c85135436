package assets

import "fmt"

// A Kind says how the objects of a model behave.
type Kind uint8

// The kinds of model. Only props are shown from afar, since the others move or change.
const (
	KindProp Kind = iota
	KindDoor
	KindChest
	KindNPC
	KindSpawner
	KindRoamer

	kinds
)

// String returns "prop", "door", "chest", "npc", "spawner" or "roamer".
func (k Kind) String() string {
	if k >= kinds {
		return fmt.Sprintf("kind %d", uint8(k))
	}
	return [...]string{"prop", "door", "chest", "npc", "spawner", "roamer"}[k]
}
