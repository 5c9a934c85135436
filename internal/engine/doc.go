// Package engine is the main loop: it wires the streamer to the renderer, and runs one frame at a time.
//
// Start with [Engine.Frame] in frame.go, which is the whole of a frame in a dozen calls. The rest serves it:
//
//	engine.go     opening and closing
//	budget.go     sharing out VRAM, and changing that while running
//	settle.go     starting up, and streaming until nothing more is wanted
//	rest.go       sparing a still camera the choosing
//	measure.go    a frame's figures; report.go, a run's
//	trace.go      what each thread and request did
//	why.go        what holds a pixel back
//	overlay.go    what the HUD is told
//
// The engine has no loop of its own and reads no input. A window, a benchmark and a script each drive it their own way.
package engine
