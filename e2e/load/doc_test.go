//go:build unix

// Package load measures a real coordinator, on Redis and NATS, under many
// simulated workers. They sleep through their jobs and then send the results
// of real searches, so the messages and populations are of the true size.
package load
