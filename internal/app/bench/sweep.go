package bench

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"

	"github.com/farfield/farfield"
	"github.com/farfield/farfield/internal/app/launch"
	"github.com/farfield/farfield/internal/app/report"
	"github.com/farfield/farfield/internal/output"
	"github.com/farfield/farfield/internal/units"
)

// The reference pictures get four times the world's size, within these bounds, if the driver allows. The pools take only what they fill.
const leastReference, mostReference = 1 << 30, 32 << 30

// A Sweep finds how much VRAM a world needs. It visits the same views at each budget, and compares the pictures with those at an
// ample one, the reference.
type Sweep struct {
	Engine  launch.Config
	Views   []View  // the first is also measured in motion
	Budgets []int64 // if empty, the sweep searches for the smallest that is enough

	page      report.SweepPage
	reference []*image.RGBA // by view
	allowed   int64         // by the driver
}

// Run sweeps. If ctx ends first or a step fails, the page has the budgets until then and is marked as partial. A failure is returned
// beside that page. If nothing had been measured there is only an error, so that no empty page replaces an earlier one.
func (s *Sweep) Run(ctx context.Context) (*report.SweepPage, error) {
	s.page, s.reference = report.SweepPage{World: s.Engine.World.Name, Credits: s.Engine.World.Map.Credits}, nil
	err := s.run(ctx)
	s.page.Partial = err != nil
	switch {
	case err != nil && len(s.page.Sweep) == 0:
		return nil, err
	case err == nil || errors.Is(err, context.Canceled):
		return &s.page, nil
	}
	s.page.Failure = err.Error()
	return &s.page, err
}

func (s *Sweep) run(ctx context.Context) (err error) {
	p := &s.page
	p.Device, s.allowed, err = probe(s.Engine)
	if err != nil {
		return err
	}
	p.DrawEvery = 1
	if p.Device.Software {
		p.DrawEvery = softwareDrawEvery
	}
	ample := min(max(4*s.Engine.World.GPUBytes(), leastReference), mostReference)
	for _, budget := range s.Budgets {
		ample = max(ample, 2*min(budget, s.allowed))
	}
	ample, p.DeviceFull = min(int64(units.Size(ample).RoundUp()), s.allowed), ample >= s.allowed
	p.Reference, err = s.measure(ctx, ample)
	if err != nil {
		if small, ok := errors.AsType[*farfield.VRAMError](err); ok {
			small.ByDriver = true
		}
		return err
	}
	if len(s.Budgets) == 0 {
		return s.search(ctx)
	}
	for _, budget := range slices.Compact(slices.Sorted(slices.Values(s.Budgets))) {
		if err := s.add(ctx, min(budget, s.allowed)); err != nil {
			return err
		}
		if budget > s.allowed { // and so are all that follow
			s.Engine.Log(fmt.Sprintf("the driver allows only %v of VRAM, so %v is cut to that", units.Size(s.allowed), units.Size(budget)))
			p.Sweep[len(p.Sweep)-1].CutFrom = &budget
			break
		}
	}
	return nil
}

// probe finds out which device is used, and how much VRAM its driver allows.
func probe(options launch.Config) (device report.Device, allowed int64, err error) {
	options.Size, options.VRAM, options.Log = units.Dims{W: 1, H: 1}, 0, func(string) {}
	options.Settings.View = farfield.ViewClay // which has the least to compile
	err = options.WithEngine(func(e *farfield.Engine) error {
		device, allowed = report.DeviceOf(e), e.Stats().VRAM.Allowed
		return nil
	})
	return device, allowed, err
}

func (s *Sweep) search(ctx context.Context) error {
	options := s.Engine
	options.VRAM = 1
	_, err := options.Open()
	small, ok := errors.AsType[*farfield.VRAMError](err)
	if !ok {
		return err
	}
	s.page.Least = small.Minimum
	for budget := s.page.NextBudget(); budget > 0; budget = s.page.NextBudget() {
		if err := s.add(ctx, budget); err != nil {
			return err
		}
	}
	return nil
}

// add measures a budget, and puts it in its place on the page.
func (s *Sweep) add(ctx context.Context, budget int64) (err error) {
	point := s.page.Reference
	if budget != point.VRAM {
		point, err = s.measure(ctx, budget)
	}
	if small, ok := errors.AsType[*farfield.VRAMError](err); ok {
		s.Engine.Log(small.Error())
		point, err = report.SweepPoint{VRAM: budget}, nil
	}
	if err == nil {
		s.page.Add(point)
	}
	return err
}

// measure makes the tour at one budget, with a new engine: it flies into the first view, settles each view, and flies back into the
// first. The first tour's pictures become the reference.
func (s *Sweep) measure(ctx context.Context, budget int64) (point report.SweepPoint, err error) {
	options := s.Engine
	options.VRAM = budget
	err = options.WithEngine(func(e *farfield.Engine) error {
		options.Log(fmt.Sprintf("measuring %d views in %v", len(s.Views), units.Size(budget)))
		first, err := arrive(ctx, e, s.Views[0].Pose, s.page.DrawEvery)
		if err != nil {
			return err
		}
		if err := s.settleViews(ctx, e, &point); err != nil {
			return err
		}
		second, err := arrive(ctx, e, s.Views[0].Pose, s.page.DrawEvery)
		if err != nil {
			return err
		}
		r, err := report.OfLastFrame(e)
		if err != nil {
			return err
		}
		s.page.Settings = r.Settings
		point.SetTotals(r)
		point.Failed = max(point.Failed, s.page.Reference.Failed)
		point.MovingPSNRdB = new(min(report.PSNR(s.reference[0], first.picture), report.PSNR(s.reference[0], second.picture)))
		point.MovingSharp = new((first.sharp + second.sharp) / 2)
		point.TimeToSharpS, point.ReturnToSharpS, point.ReturnUploadBytes = first.timeToSharp, second.timeToSharp, &second.uploaded
		return nil
	})
	return point, err
}

// settleViews fills in the figures of the settled pictures.
func (s *Sweep) settleViews(ctx context.Context, e *farfield.Engine, point *report.SweepPoint) error {
	var all report.Difference
	var sharp float64
	for i, view := range s.Views {
		if err := settle(ctx, e, view.Pose.Camera()); err != nil {
			return err
		}
		picture, err := pictureOf(e)
		if err != nil {
			return err
		}
		if i == len(s.reference) {
			s.reference = append(s.reference, picture)
			s.page.Views = append(s.page.Views, report.SweepView{Name: view.Name, Pose: view.Pose.String(), Reference: picture})
		}
		all.Add(s.reference[i], picture)
		sharp += e.Stats().Sharp
		if err := point.AddView(&s.page.Views[i], picture, e.ShortPools()); err != nil {
			return err
		}
	}
	point.PSNRdB, point.Sharp = new(all.PSNR()), new(sharp/float64(len(s.Views)))
	return nil
}

func pictureOf(e *farfield.Engine) (*image.RGBA, error) {
	picture, err := e.Picture()
	if err != nil {
		return nil, err
	}
	return picture.(*image.RGBA), nil
}

// SweepFileKind returns what a sweep writes under a name in its folder, or nil.
func SweepFileKind(name string) *output.Kind {
	return map[string]*output.Kind{"sweep.json": output.Sweep, "report.html": output.Page}[name]
}
