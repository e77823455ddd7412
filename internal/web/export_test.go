package web

import "time"

// SetTimeout shortens a test's wait for a silent farm.
func (c *Client) SetTimeout(timeout time.Duration) { c.timeout = timeout }
