package hud

import "github.com/farfield/farfield/internal/app/game"

// Detail is how much of the HUD is shown.
type Detail int

// The levels of detail, in the order in which a key steps through them.
const (
	Hidden Detail = iota
	Full
	Brief
	Details
)

// A State is what the HUD shows besides the engine's figures. The application keeps it up to date.
type State struct {
	Detail Detail

	Walking            bool
	Crosshair, InReach bool
	Target, Hint       string // what is under the crosshair, and what can be done with it
	Quests             []game.Quest
	Coins              int

	Cooking bool   // a new version of the world
	Problem string // why the latest version cannot be shown

	Help    [][2]string // keys and what they do; none when help is closed
	Log     []string    // the console's answers, or notices
	Prompt  []byte      // what is being typed
	Cursor  int         // characters into Prompt
	Console bool
}
