package web

import "time"

// SetPatience spares a test the wait for a silent farm.
func (c *Client) SetPatience(patience time.Duration) { c.patience = patience }
