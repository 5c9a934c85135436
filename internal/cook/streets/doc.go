// Package streets turns a map's roads, paths and railways into what the cooker needs.
//
// It gives each way a width and a surface by its class (class.go), for package earthworks to grade. It then builds the bridges that
// the grading has lifted off the ground (bridge.go), and finds a lap for the race (lap.go).
package streets
