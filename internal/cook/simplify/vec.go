package simplify

import "math"

// A vec is a struct because Go keeps those in registers, and arrays in memory.
type vec struct{ x, y, z float64 }

func widen(p [3]float32) vec { return vec{float64(p[0]), float64(p[1]), float64(p[2])} }

func (v vec) plus(w vec) vec      { return vec{v.x + w.x, v.y + w.y, v.z + w.z} }
func (v vec) minus(w vec) vec     { return vec{v.x - w.x, v.y - w.y, v.z - w.z} }
func (v vec) times(f float64) vec { return vec{v.x * f, v.y * f, v.z * f} }
func (v vec) dot(w vec) float64   { return v.x*w.x + v.y*w.y + v.z*w.z }
func (v vec) cross(w vec) vec     { return vec{v.y*w.z - v.z*w.y, v.z*w.x - v.x*w.z, v.x*w.y - v.y*w.x} }
func (v vec) squared() float64    { return v.dot(v) }
func (v vec) length() float64     { return math.Sqrt(v.dot(v)) }
func (v vec) unit() vec           { return v.times(1 / v.length()) }
