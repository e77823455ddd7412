package configs

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/evofarm/evofarm/games"
)

// Schema is what the program was built with. It decides which keys exist.
type Schema struct {
	Games      []games.Info
	Strategies []string
	Solvers    []Solver
	// Open means that more games and solvers may be pushed. Their keys are passed over until
	// Config.WithGames checks them.
	Open bool
}

// A key is one setting.
type key struct {
	name string
	// fallback is the default, as a flag would give it.
	fallback string
	scope    scope
	parse    parser
	help     string
}

// A scope says what a key applies to.
type scope int8

const (
	// perRun keys are fields of Config, and are read once, at the start.
	perRun scope = iota
	// perFarm keys are fields of Config that may change while a farm runs.
	perFarm
	// perProblem keys are fields of Tuning. Overrides may set them, and they
	// make up the revision.
	perProblem
	// local keys are fields of Submit. A farm ignores them.
	local
)

// live reports whether a change to the key acts on a running farm.
func (k *key) live() bool { return k.scope == perFarm || k.scope == perProblem }

// fields is where values are stored. Only the half for a key's scope need be set.
type fields struct {
	*Config
	*Tuning
}

const (
	maxReplication = 1000
	maxWeight      = 1e9
	maxPriority    = 1e6
)

// fixedKeys is the table of the keys that belong to no game. A new key is a
// row here and a field in Config or Tuning.
func fixedKeys(schema Schema) []key {
	const year = 365 * 24 * time.Hour
	return append([]key{
		{"data", ".evofarm", perRun, folder(func(f fields) *string { return &f.Data }),
			"Folder in which the farm keeps its data."},
		{"out", "solutions", perRun, folder(func(f fields) *string { return &f.Out }),
			"Folder to which answers are written."},
		{"farm", "", perRun, serverURL([]string{"http", "https"}, func(f fields) *string { return &f.Farm }),
			"URL of the farm that commands talk to. Empty means the farm in the data folder."},
		{"listen", "", perRun, hostPort(func(f fields) *string { return &f.Listen }),
			"HOST:PORT on which to serve the dashboard and the API."},
		{"redis", "", perRun, serverURL([]string{"redis", "rediss", "unix"}, func(f fields) *string { return &f.Redis }),
			"URL of the Redis server that stores the farm. Empty means the built-in store."},
		{"nats", "", perRun, serverURL([]string{"nats", "tls", "ws", "wss"}, func(f fields) *string { return &f.NATS }),
			"URL of the NATS server, which carries the farm's messages. Empty means the built-in server."},
		{"nats_listen", "", perRun, hostPort(func(f fields) *string { return &f.NATSListen }),
			"HOST:PORT on which the built-in NATS server accepts workers."},
		{"token", "", perRun, secret(func(f fields) *string { return &f.Token }),
			"The farm's password. If this and token_file are empty, a coordinator makes one and keeps it in the data folder."},
		{"token_file", "", perRun, filePath(func(f fields) *string { return &f.TokenFile }),
			"File that holds the token, if the key token is empty. If the file is missing, a coordinator makes it."},
		{"tls_certificate", "", perRun, filePath(func(f fields) *string { return &f.TLSCertificate }),
			"PEM file of the certificate that browsers get over HTTPS. Empty means the farm's own certificate."},
		{"tls_key", "", perRun, filePath(func(f fields) *string { return &f.TLSKey }),
			"PEM file of the private key for tls_certificate. Empty means that the key is in the certificate's file."},
		{"nats_config", "", perRun, filePath(func(f fields) *string { return &f.NATSConfig }),
			"Config file that a coordinator writes for your own NATS server. It gives that server the farm's users and certificate."},
		{"hosts", "", perRun, textList(func(f fields, names []string) { f.Hosts = names }),
			"Host names by which teammates reach the API. You need not list IP addresses, localhost or this machine's name."},
		{"advertise", "", perRun, serverURL([]string{"http", "https", "nats", "tls", "ws", "wss"}, func(f fields) *string { return &f.Advertise }),
			"URLs at which teammates reach the API and NATS, with a comma between. Set this behind a proxy or published ports."},
		{"health_listen", "", perRun, hostPort(func(f fields) *string { return &f.HealthListen }),
			"HOST:PORT on which a worker or coordinator serves /healthz. A coordinator that waits as a standby serves it too."},
		{"mirror", "", perRun, filePath(func(f fields) *string { return &f.Mirror }),
			"Folder in which a coordinator keeps the best answers as plain files. Empty means the folder bests in the data folder."},
		{"allow_commands", "false", perRun, boolean(func(f fields) *bool { return &f.AllowCommands }),
			"Whether to run the commands of pushed games and solvers. Anyone who has the token can then run any program here."},
		{"compose", "false", perRun, boolean(func(f fields) *bool { return &f.Compose }),
			"Whether messages give commands for Docker Compose. docker-compose.yml sets this."},
		{"log.format", "text", perRun, oneOf([]string{"text", "json"}, func(f fields) *string { return &f.Log.Format }),
			"Format of a coordinator's or worker's log: text or json."},
		{"log.level", "info", perRun, oneOf([]string{"debug", "info", "warn", "error"}, func(f fields) *string { return &f.Log.Level }),
			"Lowest level that a coordinator or worker logs: debug, info, warn or error."},

		{"time", "10s", perRun, duration(year, func(f fields) *time.Duration { return &f.Time }),
			"How long a run searches, for all problems together."},
		{"steps", "0", perRun, whole(0, math.MaxInt64, func(f fields) *int64 { return &f.Steps }),
			"Length of a run in steps. A step is one move or one change. A run with one thread can then be repeated exactly. 0 means use the key time."},
		{"threads", "0", perRun, whole(0, 4096, func(f fields) *int { return &f.Threads }),
			"Number of jobs that run at once. A job is a short search of one problem. 0 means one for each core."},
		{"seed", "0", perRun, whole(0, math.MaxUint64, func(f fields) *uint64 { return &f.Seed }),
			"Random seed. 0 means a new seed for each run. If steps is set, 0 is used as the seed."},
		{knownKey, "", perFarm, filePath(func(f fields) *string { return &f.Known }),
			"File of the best known score for each problem. It is read again when it changes."},
		{knownColumnKey, "", perFarm, text(func(f fields) *string { return &f.KnownColumn }),
			"Title or number of the column with the known scores, if that file has several columns."},
		{"judge_time", "5m", perFarm, duration(year, func(f fields) *time.Duration { return &f.JudgeTime }),
			"Time limit for judging one answer. A judge that is a command has its own limit, in its game.yaml."},

		{"strategy", "auto", perProblem, strategyOf(schema, func(f fields) *string { return &f.Strategy }),
			"How to search: " + strings.Join(schema.Strategies, ", ") + ", or a solver's name."},
		{"priority", "1", perProblem, weight(maxPriority, func(f fields) *float64 { return &f.Priority }),
			"Multiplies a problem's share of the time. 0 pauses the problem."},
		{"problem_weight", "1", perProblem, weight(maxPriority, func(f fields) *float64 { return &f.ProblemWeight }),
			"Multiplies a problem's points. Set it if the contest counts some problems more than others."},
		{"paused", "false", perProblem, boolean(func(f fields) *bool { return &f.Paused }),
			"A paused problem gets no jobs."},
		{"target", "", perProblem, target(func(f fields) *string { return &f.Target }),
			"Score at which the search of a problem stops. The word known means its best known score. Empty means no target."},

		{"job.time", "50ms", perProblem, duration(time.Hour, func(f fields) *time.Duration { return &f.Job.Time }),
			"Length of a problem's first jobs."},
		{"job.max_time", "1m", perProblem, duration(time.Hour, func(f fields) *time.Duration { return &f.Job.MaxTime }),
			"Jobs grow to this length while a problem does not improve. If this is below job.time, they do not grow."},
		{"job.steps", "200000", perProblem, whole(1, 1e12, func(f fields) *int64 { return &f.Job.Steps }),
			"Steps in one job, when the key steps is set."},
		{"job.megabytes", "64", perProblem, whole(1, 16384, func(f fields) *int { return &f.Job.Megabytes }),
			"Memory limit for the states of one job, in MB."},

		{"population.size", "256", perProblem, whole(1, 1e6, func(f fields) *int { return &f.Population.Size }),
			"Size limit of a problem's population: the states and answers, called members, from which its search goes on."},
		{"population.megabytes", "16", perProblem, whole(1, 16384, func(f fields) *int { return &f.Population.Megabytes }),
			"Memory limit for a problem's population, in MB."},
		{"population.shared", "true", perProblem, boolean(func(f fields) *bool { return &f.Population.Shared }),
			"Whether all strategies share one population. If false, each has its own."},
		{"population.exchange", "true", perProblem, boolean(func(f fields) *bool { return &f.Population.Exchange }),
			"Whether the threads of all workers use each other's results. If false, each searches alone."},

		{"walk.bag_size", "100", perProblem, whole(1, 1e6, func(f fields) *int { return &f.Walk.BagSize }),
			"Number of states that a job of the strategy walk holds at once."},

		{"evolve.bag_size", "100", perProblem, whole(1, 1e6, func(f fields) *int { return &f.Evolve.BagSize }),
			"Number of states that a job of the strategy evolve holds at once."},
		{"evolve.chain_length", "3", perProblem, whole(1, 1000, func(f fields) *int { return &f.Evolve.ChainLength }),
			"Largest number of links in a chain. A link is a few moves. After a chain, the search goes on from another state."},
		{"evolve.link_length", "5", perProblem, whole(1, 1000, func(f fields) *int { return &f.Evolve.LinkLength }),
			"Largest number of moves in a link. After a link, the state is copied. Replication weights add extra copies."},

		{"keep.history", "64", perFarm, whole(1, 10000, func(f fields) *int { return &f.Keep.History }),
			"Number of entries kept in the history of a problem's best answer."},
		{"keep.runners_up", "8", perFarm, whole(0, 1000, func(f fields) *int { return &f.Keep.RunnersUp }),
			"Number of next-best answers kept for each problem."},
		{"keep.builds", "16", perFarm, whole(0, 1000, func(f fields) *int { return &f.Keep.Builds }),
			"Number of solver builds (versions) whose best answer is also kept, for each problem."},
		{"keep.rejects", "4", perFarm, whole(0, 1000, func(f fields) *int { return &f.Keep.Rejects }),
			"Number of invalid answers kept for each problem. New rules may accept them."},
		{"keep.revisions", "8", perFarm, whole(1, 1000, func(f fields) *int { return &f.Keep.Revisions }),
			"Number of a problem's revisions that keep all their answers. Older ones keep only their best. A new file, new scoring options or new rules make a revision."},
		{"keep.megabytes", "64", perFarm, whole(0, 16384, func(f fields) *int { return &f.Keep.Megabytes }),
			"Size limit for a problem's history, next-best answers and invalid answers, in MB. The best answer is always kept."},
	}, submitKeys()...)
}

// gameKeys makes a key of each weight and option that a game declares.
func gameKeys(game games.Info) []key {
	var keys []key
	add := func(group, name, fallback, help string, parse parser) {
		name = strings.ToLower(gamesSection + "." + game.Name + "." + group + "." + name)
		keys = append(keys, key{name, fallback, perProblem, parse, help})
	}
	addWeights := func(group string, weights []games.Weight, maxValue float64, list func(fields) []float64) {
		for i, w := range weights {
			add(group, w.Name, formatNumber(w.Default), w.Help, weight(maxValue, func(f fields) *float64 { return &list(f)[i] }))
		}
	}
	addWeights("replicate", game.Events, maxReplication, func(f fields) []float64 { return f.Replicate })
	addWeights("moves", game.Moves, maxWeight, func(f fields) []float64 { return f.Weights.Moves })
	addWeights("guide", game.Guide, maxWeight, func(f fields) []float64 { return f.Weights.Guide })
	for _, option := range game.Options {
		add("options", option.Name, formatList(option.Default), option.Help,
			textList(func(f fields, list []string) { f.Options[option.Name] = slices.Clone(list) }))
	}
	return keys
}
