package api

import (
	"crypto/sha256"
	"fmt"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/problemfile"
)

// An Upload is a problem file on its way into a farm.
type Upload struct {
	File games.File
	// Game names the game. If it is empty, the game is recognised from the file.
	Game string
	// Watched marks a file from a folder that is read at every start. Unless it
	// has changed there, it undoes neither a removal nor a revision from elsewhere.
	Watched bool
}

// Change says what adding a file, pushing a package or restoring did.
type Change string

// The changes.
const (
	New       Change = "new"
	Unchanged Change = "unchanged"
	// Revised means that a file differs from the one that had its name, or a
	// package in its rules, and that the earlier answers were judged again.
	Revised Change = "revised"
	// Updated means that a package differs from the one in force, but not in its rules.
	Updated Change = "updated"
	// Merged means that the farm had a problem or game, and gained something from a backup.
	Merged Change = "merged"
	// Failed means that a push was refused, or that one problem of a backup was.
	Failed Change = "failed"
)

// Added is the result of adding a file.
type Added struct {
	Problem  ProblemStatus `json:"problem"`
	Change   Change        `json:"change"`
	Warnings []string      `json:"warnings,omitempty"`
}

// Received tells what became of a file that was either a problem or an answer.
type Received struct {
	// Name is the problem's, as GAME/NAME.
	Name string `json:"name"`
	// Change is set for a problem. Score and Better are as in an answer's Judgement.
	Change   Change   `json:"change,omitempty"`
	Score    string   `json:"score,omitempty"`
	Better   bool     `json:"better"`
	Warnings []string `json:"warnings,omitempty"`
	// Others are the further problems of a file that answers several.
	Others []Received `json:"others,omitempty"`
}

// RevisionID covers all that can change a score. It is a part of the stored
// format, so it escapes all but ASCII: what %q leaves alone grows with Unicode.
func RevisionID(file []byte, options games.Options, rules int) string {
	hash := sha256.New()
	fmt.Fprintf(hash, "%d %+q\n", rules, options)
	hash.Write(file)
	return fmt.Sprintf("%x", hash.Sum(nil)[:6])
}

// RevisionOf returns the revision that a farm would give a file.
func RevisionOf(file *problemfile.Loaded) string {
	return RevisionID(file.File.Data, file.Options, file.Info.Rules)
}
