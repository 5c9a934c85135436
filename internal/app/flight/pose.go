package flight

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/farfield/farfield"
)

// maxValue bounds coordinates and angles, so that no sum or difference of them overflows.
const maxValue = 1e9

// A Pose is where the camera is and where it looks, written x,y,z,yaw,pitch.
type Pose struct {
	X, Y, Z     float64 // metres east, up and south
	Yaw         float64 // degrees; 0 looks north and 90 east. It may be beyond a full turn
	Pitch       float64 // degrees upwards, within ±90
	AboveGround bool    // Y counts from the ground, and is written like ~2
}

// Ground tells the height of the terrain in metres. An *assets.World is one.
type Ground interface {
	Height(x, z float64) (float64, error)
}

var poseNames = [5]string{"x", "y", "z", "yaw", "pitch"}

func (p *Pose) values() [5]*float64 { return [5]*float64{&p.X, &p.Y, &p.Z, &p.Yaw, &p.Pitch} }

// UnmarshalText parses a Pose.
func (p *Pose) UnmarshalText(text []byte) error {
	const cure = "write it like 1200,~2,840,90,-10"
	written := strings.Trim(strings.ReplaceAll(string(text), "−", "-"), " \t\r\n()[]'\"")
	parts := strings.Split(written, ",")
	if len(parts) == 1 {
		parts = strings.Fields(written)
	}
	if len(parts) != len(poseNames) {
		return fmt.Errorf("%q is not the five numbers x,y,z,yaw,pitch; %s", text, cure)
	}
	var pose Pose
	parts[1], pose.AboveGround = strings.CutPrefix(strings.TrimSpace(parts[1]), "~")
	for i, value := range pose.values() {
		var err error
		*value, err = strconv.ParseFloat(strings.TrimSpace(parts[i]), 64)
		if err != nil {
			return fmt.Errorf("%s in %q is not a number; %s", poseNames[i], text, cure)
		}
	}
	if err := pose.Check(); err != nil {
		return err
	}
	*p = pose
	return nil
}

// Check refuses a pose that is not a number, or so far away that sums would overflow.
func (p Pose) Check() error {
	for i, value := range p.values() {
		if !(math.Abs(*value) <= maxValue) {
			return fmt.Errorf("%s is %g; give a number within ±%g", poseNames[i], *value, maxValue)
		}
	}
	if math.Abs(p.Pitch) > 90 {
		return fmt.Errorf("pitch is %g; give degrees from -90 (down) to 90 (up)", p.Pitch)
	}
	return nil
}

// String returns text that UnmarshalText reads back bit for bit.
func (p Pose) String() string { return string(p.appendTo(nil)) }

func (p Pose) appendTo(text []byte) []byte {
	for i, value := range [...]float64{p.X, p.Y, p.Z, p.Yaw, p.Pitch} {
		if i > 0 {
			text = append(text, ',')
		}
		if i == 1 && p.AboveGround {
			text = append(text, '~')
		}
		text = strconv.AppendFloat(text, value, 'f', -1, 64)
	}
	return text
}

// Resolve returns the pose with an absolute height.
func (p Pose) Resolve(ground Ground) (Pose, error) {
	if !p.AboveGround {
		return p, nil
	}
	height, err := ground.Height(p.X, p.Z)
	if err != nil {
		return p, err
	}
	p.Y, p.AboveGround = p.Y+height, false
	return p, nil
}

// nearestTurn returns yaw, give or take whole turns, as close to previous as it can be.
func nearestTurn(yaw, previous float64) float64 { return yaw + 360*math.Round((previous-yaw)/360) }

// A Motion is an absolute pose, and how it is moving.
type Motion struct {
	Pose
	Velocity mgl64.Vec3 // metres a second
}

// Camera returns the engine's camera for an absolute pose.
func (p Pose) Camera() farfield.Camera {
	return farfield.Camera{Position: p.Position(), Yaw: p.Yaw, Pitch: p.Pitch}
}

// Camera returns the engine's camera.
func (m Motion) Camera() farfield.Camera {
	c := m.Pose.Camera()
	c.Velocity = m.Velocity
	return c
}

// Position returns the x, y and z of a pose.
func (p Pose) Position() mgl64.Vec3 { return mgl64.Vec3{p.X, p.Y, p.Z} }

// Forward returns the direction of view, with a length of 1.
func (p Pose) Forward() mgl64.Vec3 {
	sin, cos := math.Sincos(mgl64.DegToRad(p.Pitch))
	level := heading(p.Yaw).Mul(cos)
	return mgl64.Vec3{level[0], sin, level[1]}
}
