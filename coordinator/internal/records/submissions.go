package records

import (
	"context"
	"time"

	"github.com/evofarm/evofarm/internal/api"
)

// Submissions is what was sent to the contest for one problem file, through all of its revisions.
type Submissions struct {
	// Turns counts all that were granted, and Failures those since the contest last replied.
	Turns    int `cbor:"Turns"`
	Failures int `cbor:"Failures"`
	// Log has the latest turns, the last one last.
	Log []Sent `cbor:"Log"`
	// Refused has the submissions that the contest called invalid.
	Refused []Refusal `cbor:"Refused,omitempty"`
	// Again means that the best is to be sent, whatever the log says.
	Again bool `cbor:"Again,omitempty"`
}

// Sent is one turn to send. It is stored before the answer is handed out.
type Sent struct {
	Turn     string       `cbor:"Turn"`
	Revision string       `cbor:"Revision"`
	Answers  []SentAnswer `cbor:"Answers"`
	// FileHash is that of the problem's file.
	FileHash string `cbor:"FileHash,omitempty"`
	// Score is as the judge counts it, and ScoreText as it was shown. Both are zero if parts were missing.
	Score     *int64    `cbor:"Score"`
	ScoreText string    `cbor:"ScoreText"`
	Began     time.Time `cbor:"Began"`
	// Ended is when the submitter reported. While the turn is Open, it is when the turn runs out.
	Ended time.Time `cbor:"Ended"`
	Open  bool      `cbor:"Open,omitempty"`

	State    api.SubmitState `cbor:"State"`
	Official string          `cbor:"Official,omitempty"`
	Ticket   string          `cbor:"Ticket,omitempty"`
	Reason   string          `cbor:"Reason,omitempty"`
}

// A SentAnswer is the answer to one part, within a submission.
type SentAnswer struct {
	Part  string `cbor:"Part"`
	Hash  string `cbor:"Hash"`
	Build string `cbor:"Build,omitempty"`
}

// A Refusal is the contest's word on a submission that it called invalid.
type Refusal struct {
	// Hash stands for the submission's revision and answers.
	Hash   string `cbor:"Hash"`
	Reason string `cbor:"Reason"`
}

// PutSubmissions stores what was sent for a file.
func PutSubmissions(key FileKey, sent Submissions) Change {
	return put(SubmissionsTable, key.String(), sent)
}

// Submissions reads the records that are not damaged, by GAME/NAME. The loss of one only has its best sent again.
func (s Store) Submissions(ctx context.Context) (map[string]Submissions, error) {
	all := map[string]Submissions{}
	return all, readAll(ctx, s, SubmissionsTable, func(key string, sent Submissions) { all[key] = sent })
}
