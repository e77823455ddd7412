package worker

import (
	"os"
	"strconv"
	"strings"

	"github.com/nats-io/nats-server/v2/server/sysmem"
)

// containerLimits are where the two versions of cgroups show a container its memory.
var containerLimits = []string{"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}

// machineMegabytes is the memory of the machine or its container, or 0 if that is not known.
func machineMegabytes() int {
	bytes := sysmem.Memory()
	for _, path := range containerLimits {
		text, _ := os.ReadFile(path) // With no file, as with "max", there is no limit.
		if limit, err := strconv.ParseInt(strings.TrimSpace(string(text)), 10, 64); err == nil {
			bytes = min(bytes, limit)
		}
	}
	return int(bytes >> 20)
}
