package coordinator

// StoreFault says why nothing can be stored at the moment, and is nil otherwise.
// Unlike Status, it costs next to nothing.
func (c *Coordinator) StoreFault() error { return c.store.Fault() }
