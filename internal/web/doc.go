// Package web is a farm's HTTP API: its server, its client and its pages.
//
// A file of routes has both their ends, the handlers and the Client's methods:
//
//	problems.go, answer.go, suggest.go   a farm's status, problems and answers
//	settings.go, games.go, backup.go     its settings, its games, and all of it at once
//	addresses.go, health.go, metrics.go  what teammates and monitors ask
//	dashboard.go, bests.go, session.go   what the dashboard asks
//	film.go, recording.go                replays of answers and of recorded matches
//	replaycache.go                       the replays that are kept open
//	play.go                              a game of clicks, which needs no farm
//
// The rest is shared:
//
//	service.go               what can be asked of a farm, in this process or another
//	server.go, endpoint.go   the routes put together; reading bodies and writing replies
//	guard.go, hosts.go       who may ask
//	links.go                 the links that sign in
//	listener.go              TLS and plain HTTP on one port
//	failure.go               errors as they cross HTTP
//	client.go, transport.go  asking, and noticing that a farm has fallen silent
//	static.go, static/       the pages, as plain ES modules that start at main.js and play.js
package web
