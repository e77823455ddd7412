package store

import (
	"context"
	"errors"
	"strings"

	"github.com/redis/go-redis/v9"
)

// Each of these ends a sentence about an address.
var (
	errSentinel = errors.New("is a Redis Sentinel, which evofarm does not support; give the address of the master itself")
	errCluster  = errors.New("is part of a Redis Cluster, which evofarm does not support; use one Redis server, with cluster-enabled no")
)

// refuseMode takes a server's mode, or a URL's scheme such as redis+sentinel.
func refuseMode(mode string) error {
	switch {
	case strings.HasSuffix(mode, "sentinel"):
		return errSentinel
	case strings.HasSuffix(mode, "cluster"):
		return errCluster
	}
	return nil
}

// checkMode refuses even the node of a cluster that has the farm's keys, since they may move to another.
func checkMode(ctx context.Context, conn *redis.Conn) error {
	info := conn.InfoMap(ctx, "server")
	if _, refused := errors.AsType[redis.Error](info.Err()); refused {
		return nil // A user may be allowed the farm's commands and not INFO.
	}
	if info.Err() != nil {
		return info.Err()
	}
	return refuseMode(info.Item("Server", "redis_mode"))
}
