// Package sample generates the worlds that the explorer opens when it is given none.
//
// A streaming engine can only be judged on a world that does not fit: gigabytes of heights and colour, a million
// objects, hundreds of textures. The obvious answer is to download one, and then nothing works without a network and
// no test can have a small one. So the world is a function of a seed, and any piece of it can be asked for alone.
//
// Each package below this one does one step, and [New] calls them in order: land shapes the ground round a road; kit
// designs the plants and buildings, out of model, mesh and texture; place stands them on the land; paint colours it.
package sample
