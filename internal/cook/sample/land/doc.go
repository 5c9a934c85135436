// Package land shapes the sample's ground and says what grows on it.
//
// The obvious way to get mountains is ridged noise, and then to look for somewhere to put a road. But noise has
// hollows that no river could leave and no room for a town, and on some seeds there is no gentle loop at all.
//
// So the road comes first. An itinerary says what lies along it; a valley is opened round it, wide at the town and
// narrow in the woods; and the mountains are then raised as the landscape that drains into that valley (erode.go).
// All of that is done once, on grids. A height is then one cubic lookup, some tiling noise for crags, the lake and
// the road's cutting: a pure function of the position, so that any rectangle can be asked for in any order.
package land
