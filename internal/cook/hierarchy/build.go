package hierarchy

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/farfield/farfield/internal/cluster"
	"github.com/farfield/farfield/internal/cook/parallel"
	"github.com/farfield/farfield/internal/process"
)

// A node is a cluster that is in no group yet. Together they are always one whole surface.
type node struct {
	cluster.Cluster
	points []cluster.Point
}

type builder struct {
	grid   cluster.Grid
	groups []cluster.Group
	nodes  []node
}

// manyTriangles is how many make the builder's tables a large share of the heap.
const manyTriangles = 1 << 20

// Build makes the pages of a mesh, on all cores. The result does not depend on how many there are. Triangles with two
// corners at one point of the grid are left out. The coarsest level has at most [cluster.FewTriangles].
func Build(ctx context.Context, m *cluster.Mesh) (*cluster.Model, error) {
	grid, err := cluster.NewGrid(m)
	if err != nil {
		return nil, err
	}
	return BuildFrom(ctx, grid, wholeMesh{m})
}

// A Source gives triangles in any order, to several goroutines at once.
type Source interface {
	Triangles() int
	Material(triangle int) uint32
	// Corners returns a mesh that has a triangle, and its three vertices there. That may be scratch, filled anew.
	Corners(triangle int, scratch *cluster.Mesh) (*cluster.Mesh, []uint32)
}

type wholeMesh struct{ *cluster.Mesh }

func (m wholeMesh) Corners(triangle int, _ *cluster.Mesh) (*cluster.Mesh, []uint32) {
	return m.Mesh, m.Indices[3*triangle:][:3]
}

// BuildFrom is Build for triangles that need not be in memory, on the grid that they call for.
func BuildFrom(ctx context.Context, grid cluster.Grid, source Source) (*cluster.Model, error) {
	if source.Triangles() > manyTriangles {
		defer process.CollectAfter(process.LargeArrays)()
	}
	b := &builder{grid: grid}
	if err := b.splitSource(ctx, source); err != nil {
		return nil, err
	}
	// A round that gains little is followed by one that also groups clusters that do not touch. If that fails too, the
	// mesh is so tangled that nearly every point is shared between groups.
	for round, stalls := 0, 0; trianglesIn(b.nodes) > cluster.FewTriangles; round++ {
		if stalls == 2 || round == cluster.MaxLevels-2 {
			b.replaceWithStandIn()
			break
		}
		before := trianglesIn(b.nodes)
		if err := b.coarsen(ctx, stalls > 0); err != nil {
			return nil, err
		}
		stalls++
		if trianglesIn(b.nodes) < before*9/10 {
			stalls = 0
		}
	}
	return cluster.Pack(grid, append(b.groups, b.newGroup(b.nodes, nil))), nil
}

func trianglesIn(nodes []node) (count int) {
	for i := range nodes {
		count += int(nodes[i].Triangles)
	}
	return count
}

// jobTriangles is the most source triangles that one job splits into clusters.
const jobTriangles = 64 * cluster.MaxTriangles

// splitSource makes the finest clusters.
func (b *builder) splitSource(ctx context.Context, source Source) error {
	items, scratch := make([]item, 0, source.Triangles()), new(cluster.Mesh)
	for t := range source.Triangles() {
		if t%jobTriangles == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		m, indices := source.Corners(t, scratch)
		corner := func(k int) cluster.Point { return b.grid.Point(m.Positions[indices[k]]) }
		if p, q, r := corner(0), corner(1), corner(2); p != q && q != r && r != p {
			items = append(items, triangleItem(p, q, r, t))
		}
	}
	if len(items) == 0 {
		return errors.New("the mesh has no triangle with three different corners")
	}
	material := func(it item) uint32 { return source.Material(int(it.number)) }
	var jobs [][]item
	eachMaterial(items, material, func(items []item) {
		split(items, jobTriangles, func(job []item) { jobs = append(jobs, job) })
	})
	made := make([][]node, len(jobs))
	err := parallel.With(ctx, len(jobs), func(w *worker, job int) error {
		split(jobs[job], cluster.MaxTriangles, func(items []item) {
			w.corners = w.corners[:0]
			for _, it := range items {
				m, indices := source.Corners(int(it.number), &w.fetched)
				for _, i := range indices {
					w.corners = append(w.corners, b.grid.Vertex(m, i))
				}
			}
			made[job] = append(made[job], w.encode(b.grid.Attributes, material(items[0])))
		})
		return nil
	})
	b.nodes = slices.Concat(made...)
	return err
}

// eachMaterial sorts items by their material, and visits the run of each.
func eachMaterial(items []item, material func(item) uint32, visit func([]item)) {
	slices.SortFunc(items, func(a, b item) int {
		return cmp.Or(cmp.Compare(material(a), material(b)), cmp.Compare(a.number, b.number))
	})
	for from, to := 0, 1; to <= len(items); to++ {
		if to == len(items) || material(items[to]) != material(items[from]) {
			visit(items[from:to])
			from = to
		}
	}
}

func levelAbove(clusters []cluster.Cluster) (level uint8) {
	for i := range clusters {
		level = max(level, clusters[i].Level+1)
	}
	return level
}

// newGroup returns one that has no error yet. Its bounds hold the coarser clusters that were made from it too, and
// so those of a member's source hold the member.
func (b *builder) newGroup(members, coarser []node) cluster.Group {
	clusters, spheres := make([]cluster.Cluster, len(members)), make([]cluster.Sphere, 0, len(members))
	for i := range members {
		clusters[i] = members[i].Cluster
		if source := members[i].Source; source == cluster.NoSource {
			spheres = append(spheres, members[i].Bounds)
		} else {
			spheres = append(spheres, b.groups[source].Bounds)
		}
	}
	bounds := cluster.Enclose(spheres)
	for i := range coarser {
		for _, p := range coarser[i].points {
			bounds.Radius = max(bounds.Radius, between(p.Position(), bounds.Centre)+1)
		}
	}
	return cluster.Group{Clusters: clusters, Bounds: bounds}
}

// errorAfter returns how far from the source triangles a surface is that is some distance from the members.
//
// The sum of the distances at all levels would be a bound. But the worst places of two levels seldom coincide, and the
// sum is far more than is measured. So they are added as independent errors are, by their squares.
func (b *builder) errorAfter(members []node, distance float32) float32 {
	var before float32
	for i := range members {
		if source := members[i].Source; source != cluster.NoSource {
			before = max(before, b.groups[source].Error)
		}
	}
	return max(cluster.Above(before), hypot(before, distance))
}

// replaceWithStandIn makes one group of all the nodes, however many, under a coarsest level that is sure to be small.
func (b *builder) replaceWithStandIn() {
	g, d := b.newGroup(b.nodes, nil), new(cluster.Decoder)
	s := cluster.NewStandIn(g.Bounds)
	for i := range g.Clusters {
		vertices, triangles := decode(d, b.grid.Attributes, &g.Clusters[i])
		for _, t := range triangles {
			s.Add([3]cluster.Vertex{vertices[t[0]], vertices[t[1]], vertices[t[2]]}, g.Clusters[i].Material)
		}
	}
	g.Error = b.errorAfter(b.nodes, s.Error())
	b.nodes = []node{{Cluster: s.Cluster(b.grid.Attributes, int32(len(b.groups)), levelAbove(g.Clusters))}}
	b.groups = append(b.groups, g)
}
