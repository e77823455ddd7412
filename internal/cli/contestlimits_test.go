package cli

import "testing"

func TestALowMemoryLimitLeavesRoomToWork(t *testing.T) {
	for limit, want := range map[int]int{1: 20, 50: 20, 256: 162, 1024: 738} {
		if got := heapMegabytes(limit); got != want {
			t.Errorf("of %d MB, the heap has %d, want %d", limit, got, want)
		}
	}
}
