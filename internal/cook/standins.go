package cook

import (
	"math/bits"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/far"
	"github.com/farfield/farfield/internal/cook/source"
	"github.com/farfield/farfield/internal/cook/step"
)

// exactObjects is how many objects of a model are counted exactly. More are rounded up to a power of two, so that its stand-in outlives
// an edit that adds or removes a few.
const exactObjects = 1024

func rounded(u far.Usage) far.Usage {
	if u.Objects > exactObjects {
		u.Objects = 1 << bits.Len64(uint64(u.Objects-1))
	}
	return u
}

// runFar runs a step that draws one of the source's models, of which the world lists described.
func runFar[T any](c *cooker, name string, number int, described assets.Model, do func(*far.Job, *step.Output) (T, error)) (r step.Result[T], err error) {
	m, used := c.models[number], rounded(c.usage[number].Usage)
	h := c.key(name, m.key, described, used)
	for _, texture := range m.textures {
		t, err := c.cookTexture(texture)
		if err != nil {
			return r, err
		}
		h.Add(t.Side, t.Format, t.packed.Value.small.Hash)
	}
	return run(c, h, func(out *step.Output) (none T, err error) {
		levels, err := m.standInLevels()
		if err != nil {
			return none, err
		}
		return do(&far.Job{
			Model: &described, Usage: used, Levels: func() []source.Level { return levels },
			Picture: func(texture int) (far.Picture, error) { return c.textures[m.textures[texture]].picture() },
		}, out)
	})
}

// standIn is the step that decides how a model is shown from afar. It returns the model as the world lists it, but for its geometry.
func (c *cooker) standIn(number int) (assets.Model, error) {
	m, err := c.buildHierarchy(number)
	if err != nil {
		return assets.Model{}, err
	}
	if m.isBatch || m.Generated != nil || c.usage[number].Objects == 0 {
		return m.describe(), nil
	}
	described := m.describe()
	described.Batched = false // which a shard may not know yet
	r, err := runFar(c, "stand-in", number, described, func(j *far.Job, _ *step.Output) (assets.Model, error) {
		err := j.Choose()
		return *j.Model, err
	})
	r.Value.Batched = m.batched
	return r.Value, err
}

// An impostor is a model that has been given a sheet.
type impostor struct {
	number int
	assets.Model
}

// chooseStandIns lists the models in info, and returns those that have sheets, in the order of the sheets.
func (c *cooker) chooseStandIns(info *assets.Info) (sheets []impostor, err error) {
	info.Models = make([]assets.Model, len(c.models))
	if err := c.all(makingStandIns, len(c.models), func(i int) (err error) {
		info.Models[i], err = c.standIn(i)
		return err
	}); err != nil {
		return nil, err
	}
	jobs, numbers := make([]far.Job, len(c.usage)), map[*far.Job]int{} // which leaves out the batches
	for i := range jobs {
		jobs[i], numbers[&jobs[i]] = far.Job{Model: &info.Models[i], Usage: rounded(c.usage[i].Usage)}, i
	}
	for _, job := range far.AssignSheets(jobs) {
		sheets = append(sheets, impostor{numbers[job], *job.Model})
	}
	info.ImpostorCount = len(sheets)
	return sheets, nil
}

// bakeImpostors runs the steps that draw the sheets.
func (c *cooker) bakeImpostors(sheets []impostor) error {
	return c.own(makingStandIns, len(sheets), func(i int) error {
		r, err := runFar(c, "impostor", sheets[i].number, sheets[i].Model, func(j *far.Job, _ *step.Output) (*[assets.ImpostorBytes]byte, error) {
			return j.Bake()
		})
		if err == nil && c.out != nil {
			c.out.PutImpostor(i, r.Value)
		}
		return err
	})
}
