package queue

// DemandsCredentials reports whether the server, when it was last reached, asked for any.
func (c *Conn) DemandsCredentials() bool { return c.nats.AuthRequired() }
