// Package games is the contract between a game and the farm.
//
// A game must implement [Game] and [Problem]. That is enough for judged bests,
// import and pull. Each further interface is optional and unlocks something:
//
//	Multipart   (on the Game)       several problems in one file
//	Bundled     (on the Game)       import of one submission for many files
//	Repeating   (on the Game)       import of the best of several answers to one part
//	Tagged      (on the Game)       pull --tag
//	Contestant  (on the Game)       the contest command
//	Ranked      (on the Game)       time shared out by the contest's own points
//	Competitive (on the Game)       the match command
//	Recorded    (on the Game)       replay of recorded matches
//	Warner      (on the Problem)    warnings about the problem's file
//	Playable    (on the Problem)    the searches that extend states
//	Paced       (on the Problem)    a beam that spends its whole budget on one game
//	Malleable   (on the Problem)    the search that changes whole answers
//	Crossable   (on the Problem)    crossover in that search
//	Tunable     (on the Problem)    the search that evolves parameters
//	Visible     (on the Problem)    replay, play, and the dashboard's viewer
//	Renderer    (on the Problem)    render, and the dashboard's pictures of answers
//	Sized       (on the Simulator)  searches that fit large states in memory
//	Hinted      (on the State)      searches that know which states are promising
//	Sketched    (on the State)      a beam that is not filled by near duplicates
//	Named       (on the State)      a policy that learns which moves are good
//	Mixed       (on the Candidate)  a search that learns which kinds of change pay
//	Penalised   (on the Candidate)  a search that passes through invalid answers
//	Clickable   (on the Scene)      play by pointing, in a browser
//
// Package gametest checks an implementation against this contract.
//
// No interface here ever changes; a new ability comes as a new optional one.
// Structs may gain fields, so name those that you set.
package games

import "context"

// A Game is a set of rules. Its methods may be called concurrently.
type Game interface {
	Info() Info

	// Recognise reports whether the file is meant to be a problem of this
	// game. It should accept a broken one too, so that Load can say what is
	// wrong with it.
	Recognise(file File) bool

	// Load reads one problem. Its errors name the line or field and the cause;
	// the farm adds the file's name.
	Load(ctx context.Context, source Source) (Problem, error)
}

// Info describes a game. It never changes while the program runs.
type Info struct {
	// Name is the game's name in commands and config keys: lower-case letters,
	// digits and underscores.
	Name string `cbor:"Name"`
	// Rules is the version of the rules. Raise it whenever an answer's score
	// could change; the farm then judges its stored answers again.
	Rules int `cbor:"Rules"`
	// Direction says whether high or low scores are better.
	Direction Direction `cbor:"Direction"`
	// Decimals places the decimal point: with 2, the score 1234 reads 12.34.
	Decimals int `cbor:"Decimals"`
	// AnswerEnding follows a problem's name in the name of its answer file,
	// as in ".route".
	AnswerEnding string `cbor:"AnswerEnding"`

	// Events are what State.Apply reports, each with its default replication
	// weight. There are at most MaxEvents.
	Events []Weight `cbor:"Events"`
	// Moves are the numbers from which State.Choices computes its weights.
	Moves []Weight `cbor:"Moves"`
	// Guide are the numbers from which Hinted.Guide is computed.
	Guide []Weight `cbor:"Guide"`
	// Options are the settings that change scores.
	Options []Option `cbor:"Options"`
}

// A Weight is a number that users can set in their config. It is never negative.
type Weight struct {
	Name    string  `cbor:"Name"`
	Default float64 `cbor:"Default"`
	// Help is one line, shown above the key in a commented config.
	Help string `cbor:"Help"`
}

// An Option is a setting that changes scores, such as a list of bonus phrases.
// Changing one makes a new revision of each of the game's problems.
type Option struct {
	Name    string   `cbor:"Name"`
	Default []string `cbor:"Default"`
	Help    string   `cbor:"Help"`
}

// Options holds a value for each of a game's Info.Options, by name.
type Options map[string][]string

// A File is a problem file as the user gave it.
type File struct {
	// Name has the file's ending, but no directory.
	Name string `cbor:"Name"`
	Data []byte `cbor:"Data"`
}

// A Source is all that defines one problem.
type Source struct {
	File File `cbor:"File"`
	// Part is one of Multipart.Parts, and empty for other games.
	Part    string  `cbor:"Part"`
	Options Options `cbor:"Options"`
}

// A Problem is one thing to solve. Its methods may be called concurrently.
type Problem interface {
	// Judge scores an answer from scratch. It should be plain code that shares
	// no logic with the game's Simulator, and must stop soon after ctx ends.
	// An answer that breaks the rules gets an error made by Invalid; any other
	// error means that the judge itself failed, and may be tried again.
	Judge(ctx context.Context, answer []byte) (Verdict, error)
}

// A Warner is a Problem that ignored a part of its file and wants to say so.
type Warner interface {
	Warnings() []string
}

// Ranked is a Game that knows what a score is worth in its contest. The farm
// gives its time to the problems with the most points to gain. In any other
// compiled-in game, a gain is worth its size relative to the score.
type Ranked interface {
	// Points rises as a score gets better. The reference is the problem's best
	// known score, or nil if there is none.
	Points(score int64, reference *int64) float64
}

// Multipart is a Game whose files hold several problems, such as one per seed.
// In any other game a file is one problem, and its answer is the submission.
type Multipart interface {
	// Parts names the problems of a file.
	Parts(file File) ([]string, error)
	// Join makes the submission for a file from answers by part. Unsolved
	// parts are absent.
	Join(file File, answers map[string][]byte) ([]byte, error)
	// Split undoes Join. It leaves out what belongs to other files.
	Split(file File, submission []byte) (map[string][]byte, error)
	// Combine gives a file's score from scores by part, if it has one.
	// Unsolved parts are absent.
	Combine(file File, scores map[string]int64) (score int64, ok bool)
}

// Bundled is a Multipart game whose submissions name their own problems, so that
// one may answer several files, whatever it is called.
type Bundled interface {
	// Bundle returns how many problem files a submission answers, or 0 if it is not one of this game's.
	// The error is for one that is meant to be, but is broken.
	Bundle(submission []byte) (files int, err error)
}

// Repeating is a Multipart game whose submissions may answer one part several
// times. The farm judges them all and keeps the best, whichever the rules count.
type Repeating interface {
	// SplitAll is Split with every answer to each part. The one that Split gives comes last.
	SplitAll(file File, submission []byte) (map[string][][]byte, error)
}

// Tagged is a Game whose submissions can carry a label, which changes no score.
type Tagged interface {
	Tag(submission []byte, tag string) ([]byte, error)
}
