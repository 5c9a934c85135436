package engine

// VulkanObjects returns how many the device has alive.
func (e *Engine) VulkanObjects() int64 { return e.device.Memory().Objects }

// Rested returns for how many frames nothing has changed what a frame chooses.
func (e *Engine) Rested() int { return e.rest.frames }
