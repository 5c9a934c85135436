package glsl

// The types of stand-in, for which the proxies' shaders are specialized. They are drawn in this order.
const (
	ProxySolids = iota
	ProxyCards
	ProxyGroves
	ProxyTypes
)
