package store

import (
	"context"
	"fmt"

	"github.com/redis/go-redis/v9"
)

// Warnings lists the settings with which a store could lose an acknowledged best.
func Warnings(ctx context.Context, s Store) []string {
	server, onRedis := s.(redisStore)
	if !onRedis {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, takeTime)
	defer cancel()
	// Hosted servers often have no CONFIG, so all that INFO knows is taken from there.
	info, err := ask(ctx, server.data, func(client *redis.Client) (map[string]map[string]string, error) {
		return client.InfoMap(ctx).Result()
	})
	if err != nil {
		return []string{fmt.Sprintf("cannot tell whether Redis keeps its data: %v", err)}
	}
	var warnings []string
	// Even a policy that evicts only keys that expire could take the lease.
	if policy := info["Memory"]["maxmemory_policy"]; policy != "" && policy != "noeviction" {
		warnings = append(warnings, fmt.Sprintf("Redis may evict the farm's keys when it is full, as its maxmemory-policy is %s; set it to noeviction", policy))
	}
	if info["Persistence"]["aof_enabled"] != "1" {
		return append(warnings, "Redis has no append-only file, so a crash would lose bests; set appendonly to yes and appendfsync to always")
	}
	config, err := ask(ctx, server.data, func(client *redis.Client) (map[string]string, error) {
		return client.ConfigGet(ctx, "appendfsync").Result()
	})
	switch fsync := config["appendfsync"]; {
	case err != nil || fsync == "":
		warnings = append(warnings, "Redis does not say whether its appendfsync is always; if it is not, a power cut may lose the latest bests")
	case fsync != "always":
		warnings = append(warnings, fmt.Sprintf("Redis may lose the latest bests in a power cut, as its appendfsync is %s; set it to always", fsync))
	}
	return warnings
}
