package games

import "context"

// Recorded is a Game whose matches are kept in files.
type Recorded interface {
	// RecogniseRecording is like Game.Recognise. The farm undoes gzip first.
	RecogniseRecording(file File) bool
	// ReadRecording names the line or field and the cause in its errors. It does
	// not check that the match follows the rules.
	ReadRecording(ctx context.Context, file File) (Recording, error)
}

// A Recording is a match that has been played. Its methods may be called concurrently.
type Recording interface {
	Legend() Legend
	// Frames is at least 1.
	Frames() int
	// Draw replaces the frame's content with what was recorded, counting from 0.
	// It may reuse the frame's slices.
	Draw(index int, frame *Frame)
	// Outcome says in a line how the match ended.
	Outcome() string
	// Check plays the recorded orders again from the first frame. At the first
	// difference it returns an error that names the turn, the field and both
	// values. The notes say what it had to assume.
	Check(ctx context.Context) (notes []string, err error)
}
