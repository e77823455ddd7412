// Package coordinator is the farm's one writer. It chooses jobs, merges their
// results into the populations, and judges and stores the bests.
//
// # Files
//
// A name with * stands for all that begin that way. Start with coordinator.go,
// problems.go and claims.go.
//
//	state      coordinator, problems; members (populations); rest (why no jobs)
//	store      tables, records, ledger*; resume (at the start), save (populations)
//	problems   add, receive (any file), revisions
//	answers    claims, judging; nominees (of strategies that learn);
//	           submissions, answers, suggest (in and out by hand); revoke*
//	jobs       dispatch, slots, jobs, results, failures
//	time       schedule (among problems), account (among strategies), gains
//	workers    serve (their routes), worker*
//	solvers    solver*
//	games      library, gamelist, push*, package*; outline and shelf (stand-ins for rules)
//	settings   settings*
//	backups    backup*, restore*
//	reports    status*; overview*, detail* (the dashboard's); scores (as text)
//
// # Locks
//
// They are taken in this order, and all but the last may be held while waiting
// for a judge or the store.
//
//  1. Coordinator.adding, to change which files and games there are.
//  2. Coordinator.configuring, to change the settings.
//  3. A problemFile's turn, to judge, store or read its answers.
//  4. Coordinator.saving, to write populations.
//  5. Coordinator.mu, for all else in memory.
package coordinator
