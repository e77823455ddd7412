package configs

// An Amendment is a value that was given to a running farm.
type Amendment struct {
	// Match is a glob on problems' names, or empty for the general value.
	Match string `json:"match,omitempty"`
	Key   string `json:"key"`
	Value string `json:"value"`
}
