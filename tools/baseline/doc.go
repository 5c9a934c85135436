// Package baseline calls the libraries that our hot loops are measured against: stb_dxt, meshoptimizer and Recast.
//
// It is empty without the build tag "baseline", and only tests import it, so no program is linked with them and
// nobody else needs them installed. Those tests print and do not judge times. Run them with make baselines, and see
// docs/speed.md.
package baseline
