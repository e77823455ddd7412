package replica_test

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/evofarm/evofarm/internal/replica"
	"github.com/evofarm/evofarm/internal/store"
	"github.com/evofarm/evofarm/internal/testenv"
)

func onEachStore(b *testing.B, run func(b *testing.B, folder string, primary opener)) {
	b.Run("bolt", func(b *testing.B) {
		folder := b.TempDir()
		run(b, folder, boltIn(folder))
	})
	b.Run("redis", func(b *testing.B) {
		url := testenv.Redis(b)
		run(b, b.TempDir(), func(ctx context.Context) (store.Store, error) {
			return store.OpenRedis(ctx, url, store.RedisOptions{Watched: replica.Watched(toySchema{})})
		})
	})
}

// problem is about what a small problem with one answer stores.
func problem(number int) []store.Change {
	name := strconv.Itoa(number)
	value := strings.Repeat("x", 300)
	return []store.Change{set(texts, "source"+name, value), set(texts, "answer"+name, value), set(records, "file"+name, value), set(records, "score"+name, value)}
}

func BenchmarkWrite(b *testing.B) {
	for _, writers := range []int{1, 64} {
		b.Run(fmt.Sprintf("%d writers", writers), func(b *testing.B) {
			onEachStore(b, func(b *testing.B, folder string, primary opener) {
				s := open(b, folder, primary)
				b.ResetTimer()
				var writing sync.WaitGroup
				for writer := range writers {
					writing.Go(func() {
						for number := writer; number < b.N; number += writers {
							if err := s.Write(b.Context(), problem(number)...); err != nil {
								b.Error(err)
							}
						}
					})
				}
				writing.Wait()
			})
		})
	}
}

func BenchmarkOpen20000Problems(b *testing.B) {
	onEachStore(b, func(b *testing.B, folder string, primary opener) {
		s := open(b, folder, primary)
		for first := 0; first < 20_000; first += 500 {
			var changes []store.Change
			for number := range 500 {
				changes = append(changes, problem(first+number)...)
			}
			check(b, s.Write(b.Context(), changes...))
		}
		check(b, s.Close())
		for b.Loop() {
			check(b, open(b, folder, primary).Close())
		}
	})
}
