package plugin

import (
	"bytes"
	"math"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/evofarm/evofarm/games"
)

// splitCacheBytes bounds the files and pieces that one game keeps.
const splitCacheBytes = 4 * LargestFile

// A splitCache keeps the problem files that were split most recently.
type splitCache struct {
	mu     sync.Mutex
	recent *simplelru.LRU[splitKey, *splitResult]
	bytes  int
}

// A splitKey has no hash of the content, because a file is looked up once for each of its parts.
type splitKey struct {
	name string
	size int
}

func splitKeyOf(file games.File) splitKey { return splitKey{name: file.Name, size: len(file.Data)} }

func newSplitCache() *splitCache {
	c := &splitCache{}
	// NewLRU fails only for a size below 1.
	c.recent, _ = simplelru.NewLRU(math.MaxInt, func(_ splitKey, evicted *splitResult) { c.bytes -= evicted.bytes })
	return c
}

// get returns nil if the file is not in the cache.
func (c *splitCache) get(file games.File) *splitResult {
	c.mu.Lock()
	defer c.mu.Unlock()
	result, found := c.recent.Get(splitKeyOf(file))
	if !found || !bytes.Equal(result.file.Data, file.Data) {
		return nil
	}
	return result
}

func (c *splitCache) add(result *splitResult) {
	c.mu.Lock()
	defer c.mu.Unlock()
	key := splitKeyOf(result.file)
	c.recent.Remove(key) // Add would replace an entry without subtracting its bytes.
	c.recent.Add(key, result)
	c.bytes += result.bytes
	for c.bytes > splitCacheBytes {
		c.recent.RemoveOldest()
	}
}
