// Package vk is the only code that calls Vulkan. It wraps the calls in use and decides nothing.
//
// Scalars, integer handles and flat slices cross the boundary; C assembles the pointer chains. Calls made every frame
// are marked both noescape and nocallback, which lets their arguments stay on the Go stack. Such a call must never
// re-enter Go, so the debug messenger is plain C whose messages Go drains.
package vk
