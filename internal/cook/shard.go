package cook

import "github.com/farfield/farfield/assets"

// oneOffObjects is the mean number of objects to a model below which the cells are left to the merge. They are then little work, and a
// shard that made them would have to wait for every model and texture of the world.
const oneOffObjects = 100

// cookShard runs the shard's share of the steps.
//
// Shards never talk to each other, and may run in any order. One that needs a step of another's share, such as the pages along its border,
// runs that itself if it is not there yet, and the owner then finds it done. So the work adds up to that of a single cook, and what needs
// other shards comes last, when those that run at the same time have done their part.
func (c *cooker) cookShard() error {
	regions, models := c.cellRegions(), len(c.models)
	return inOrder(c.cookTextures, c.buildHierarchies, func() error {
		return c.own(surveying, regions.count(), func(i int) error {
			_, err := c.place(regions.at(i))
			return err
		})
	}, c.cookGround, c.survey, func() error {
		return c.own(meshing, models, func(i int) (err error) {
			if _, err = c.packMesh(i); err == nil {
				_, err = c.standIn(i)
			}
			return err
		})
	}, c.shareCells, c.unchanged)
}

// shareCells runs the shard's share of the steps that depend on all models: batches, impostors, cells and proxies.
func (c *cooker) shareCells() error {
	var objects int64
	for _, u := range c.usage {
		objects += u.Objects
	}
	models := len(c.models)
	if err := c.batch(); err != nil || len(c.models) == models && objects < oneOffObjects*int64(models) {
		return err
	}
	atlases, batches := len(c.textures)-len(c.src.Textures), len(c.models)-models
	var (
		info   assets.Info
		sheets []impostor
	)
	return inOrder(func() error {
		return c.own(texturing, atlases, func(i int) error {
			_, err := c.cookTexture(len(c.src.Textures) + i)
			return err
		})
	}, func() error {
		return c.own(meshing, batches, func(i int) error {
			_, err := c.packMesh(models + i)
			return err
		})
	}, func() (err error) {
		sheets, err = c.chooseStandIns(&info)
		return err
	}, func() error { return c.bakeImpostors(sheets) }, func() error { return c.cookCells(&info) })
}
