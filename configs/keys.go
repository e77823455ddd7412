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
			"Folder in which the farm keeps its state."},
		{"out", "solutions", perRun, folder(func(f fields) *string { return &f.Out }),
			"Folder to which answers are written."},
		{"farm", "", perRun, serverURL([]string{"http", "https"}, func(f fields) *string { return &f.Farm }),
			"URL of the farm that commands talk to. Empty means the farm of the data folder."},
		{"listen", "", perRun, hostPort(func(f fields) *string { return &f.Listen }),
			"HOST:PORT on which to serve the API."},
		{"redis", "", perRun, serverURL([]string{"redis", "rediss", "unix"}, func(f fields) *string { return &f.Redis }),
			"URL of Redis. Empty means the embedded store."},
		{"nats", "", perRun, serverURL([]string{"nats", "tls", "ws", "wss"}, func(f fields) *string { return &f.NATS }),
			"URL of NATS. Empty means the embedded server."},
		{"nats_listen", "", perRun, hostPort(func(f fields) *string { return &f.NATSListen }),
			"HOST:PORT on which the embedded NATS server accepts workers."},
		{"token", "", perRun, secret(func(f fields) *string { return &f.Token }),
			"The farm's secret. If neither this nor token_file is set, a coordinator keeps one in the data folder."},
		{"token_file", "", perRun, filePath(func(f fields) *string { return &f.TokenFile }),
			"File that holds the token, if that is not set. A coordinator generates a missing one."},
		{"tls_certificate", "", perRun, filePath(func(f fields) *string { return &f.TLSCertificate }),
			"PEM file of the certificate that browsers get over HTTPS. Empty means the farm's own."},
		{"tls_key", "", perRun, filePath(func(f fields) *string { return &f.TLSKey }),
			"PEM file of the key of tls_certificate. Empty means that the same file holds it."},
		{"nats_config", "", perRun, filePath(func(f fields) *string { return &f.NATSConfig }),
			"Config file that a coordinator writes for the NATS server in nats. It gives that server the farm's users and certificate."},
		{"hosts", "", perRun, textList(func(f fields, names []string) { f.Hosts = names }),
			"Host names by which teammates reach the API. Addresses, localhost and this machine's name need no listing."},
		{"advertise", "", perRun, serverURL([]string{"http", "https", "nats", "tls", "ws", "wss"}, func(f fields) *string { return &f.Advertise }),
			"URLs of the API and of NATS, with a comma between, as teammates reach them through published ports or a proxy."},
		{"health_listen", "", perRun, hostPort(func(f fields) *string { return &f.HealthListen }),
			"HOST:PORT on which a worker serves /healthz, and a coordinator even as a standby."},
		{"mirror", "", perRun, filePath(func(f fields) *string { return &f.Mirror }),
			"Folder in which a coordinator keeps the bests as plain files. Empty means bests, in the data folder."},
		{"allow_commands", "false", perRun, boolean(func(f fields) *bool { return &f.AllowCommands }),
			"Whether to run the commands of pushed games and solvers. Whoever has the token can then run anything here."},
		{"log.format", "text", perRun, oneOf([]string{"text", "json"}, func(f fields) *string { return &f.Log.Format }),
			"Form of a coordinator's or worker's log: text or json."},
		{"log.level", "info", perRun, oneOf([]string{"debug", "info", "warn", "error"}, func(f fields) *string { return &f.Log.Level }),
			"Least grave lines that a coordinator or worker logs: debug, info, warn or error."},

		{"time", "10s", perRun, duration(year, func(f fields) *time.Duration { return &f.Time }),
			"Budget of a whole run."},
		{"steps", "0", perRun, whole(0, math.MaxInt64, func(f fields) *int64 { return &f.Steps }),
			"Budget of a whole run in steps, which makes it repeatable. 0 means use time."},
		{"threads", "0", perRun, whole(0, 4096, func(f fields) *int { return &f.Threads }),
			"Jobs to run at once. 0 means one for each core."},
		{"seed", "0", perRun, whole(0, math.MaxUint64, func(f fields) *uint64 { return &f.Seed }),
			"Random seed. 0 means a fresh one each run, except with steps, where it is the seed 0."},
		{knownKey, "", perFarm, filePath(func(f fields) *string { return &f.Known }),
			"File of the best known score for each problem. It is read again when it changes."},
		{knownColumnKey, "", perFarm, text(func(f fields) *string { return &f.KnownColumn }),
			"Title or number of the column that has the known scores, if the file has several."},
		{"judge_time", "5m", perFarm, duration(year, func(f fields) *time.Duration { return &f.JudgeTime }),
			"Longest that judging one answer may take. A judge command has its own limit, in its game.yaml."},

		{"strategy", "auto", perProblem, strategyOf(schema, func(f fields) *string { return &f.Strategy }),
			"How to search: " + strings.Join(schema.Strategies, ", ") + ", or a solver's name."},
		{"priority", "1", perProblem, weight(maxPriority, func(f fields) *float64 { return &f.Priority }),
			"Multiplies a problem's share of the time. 0 pauses it."},
		{"problem_weight", "1", perProblem, weight(maxPriority, func(f fields) *float64 { return &f.ProblemWeight }),
			"Multiplies a problem's points. Set it if the contest counts some problems more than others."},
		{"paused", "false", perProblem, boolean(func(f fields) *bool { return &f.Paused }),
			"A paused problem gets no jobs."},
		{"target", "", perProblem, target(func(f fields) *string { return &f.Target }),
			"Score at which a problem rests, or known for its score in the known file. Empty means none."},

		{"job.time", "50ms", perProblem, duration(time.Hour, func(f fields) *time.Duration { return &f.Job.Time }),
			"Length of a problem's first jobs."},
		{"job.max_time", "1m", perProblem, duration(time.Hour, func(f fields) *time.Duration { return &f.Job.MaxTime }),
			"Jobs grow to this length as a problem stalls. Below job.time, they do not grow."},
		{"job.steps", "200000", perProblem, whole(1, 1e12, func(f fields) *int64 { return &f.Job.Steps }),
			"Size of a job when the budget is in steps."},
		{"job.megabytes", "64", perProblem, whole(1, 16384, func(f fields) *int { return &f.Job.Megabytes }),
			"Most room that the states of one job take."},

		{"population.size", "256", perProblem, whole(1, 1e6, func(f fields) *int { return &f.Population.Size }),
			"Most members in a problem's population."},
		{"population.megabytes", "16", perProblem, whole(1, 16384, func(f fields) *int { return &f.Population.Megabytes }),
			"Most room that a problem's population takes."},
		{"population.shared", "true", perProblem, boolean(func(f fields) *bool { return &f.Population.Shared }),
			"Whether strategies build on each other's members. If not, each has a population of its own."},
		{"population.exchange", "true", perProblem, boolean(func(f fields) *bool { return &f.Population.Exchange }),
			"Whether slots build on each other's work. If not, each searches by itself."},

		{"walk.bag_size", "100", perProblem, whole(1, 1e6, func(f fields) *int { return &f.Walk.BagSize }),
			"States that a walk job holds at once."},

		{"evolve.bag_size", "100", perProblem, whole(1, 1e6, func(f fields) *int { return &f.Evolve.BagSize }),
			"States that an evolve job holds at once."},
		{"evolve.chain_length", "3", perProblem, whole(1, 1000, func(f fields) *int { return &f.Evolve.ChainLength }),
			"Most links in a chain. After a chain, the search switches to another state."},
		{"evolve.link_length", "5", perProblem, whole(1, 1000, func(f fields) *int { return &f.Evolve.LinkLength }),
			"Most moves in a link. After a link, the state is replicated."},

		{"keep.history", "64", perFarm, whole(1, 10000, func(f fields) *int { return &f.Keep.History }),
			"Entries kept in the history of a problem's best."},
		{"keep.runners_up", "8", perFarm, whole(0, 1000, func(f fields) *int { return &f.Keep.RunnersUp }),
			"Next-best answers kept for each problem."},
		{"keep.builds", "16", perFarm, whole(0, 1000, func(f fields) *int { return &f.Keep.Builds }),
			"Solver builds whose best answer is kept for each problem, beyond the runners-up."},
		{"keep.rejects", "4", perFarm, whole(0, 1000, func(f fields) *int { return &f.Keep.Rejects }),
			"Invalid answers kept for each problem."},
		{"keep.revisions", "8", perFarm, whole(1, 1000, func(f fields) *int { return &f.Keep.Revisions }),
			"Revisions of each problem that keep all their answers. An older one keeps only its best."},
		{"keep.megabytes", "64", perFarm, whole(0, 16384, func(f fields) *int { return &f.Keep.Megabytes }),
			"Most room for a problem's history, runners-up and invalid answers. The best is always kept."},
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
