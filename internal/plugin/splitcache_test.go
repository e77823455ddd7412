package plugin

import (
	"testing"

	"github.com/evofarm/evofarm/games"
)

func TestSplitCacheComparesContentAndEvictsTheOldest(t *testing.T) {
	cache := newSplitCache()
	add := func(name, content string) games.File {
		file := games.File{Name: name, Data: []byte(content)}
		cache.add(&splitResult{file: file, bytes: splitCacheBytes / 2})
		return file
	}
	has := func(file games.File) bool { return cache.get(file) != nil }

	other := add("b", "1")
	old := add("a", "1")
	edited := add("a", "2")
	prints(t, []bool{has(old), has(edited), has(other)}, "[false true true]")
	latest := add("c", "1")
	prints(t, []bool{has(edited), has(other), has(latest)}, "[false true true]")
}
