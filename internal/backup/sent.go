package backup

import (
	"encoding/json"
	"time"
)

// Sent is what a farm has sent to the contest for one problem.
type Sent struct {
	// Turns counts all that were granted, and Failures those since the contest last replied.
	Turns    int `json:"turns"`
	Failures int `json:"failures"`
	// Log has the latest turns, the last one last.
	Log     []Turn    `json:"log"`
	Refused []Refusal `json:"refused,omitempty"`
	// Again means that the best is to be sent, whatever the log says.
	Again bool `json:"again,omitempty"`
}

// A Turn is one try at sending a submission.
type Turn struct {
	ID       string       `json:"id"`
	Revision string       `json:"revision"`
	Answers  []SentAnswer `json:"answers"`
	// FileHash is that of the problem's file.
	FileHash string `json:"file_sha256,omitempty"`
	// Score has no decimal point, and Shown has. Both are zero if parts were missing.
	Score *int64      `json:"score"`
	Shown json.Number `json:"shown,omitempty"`
	Began time.Time   `json:"began"`
	Ended time.Time   `json:"ended"`
	// Open means that the submitter had not reported. Ended is then when the turn runs out.
	Open bool `json:"open,omitempty"`

	State    string      `json:"state"`
	Official json.Number `json:"official,omitempty"`
	Ticket   string      `json:"ticket,omitempty"`
	Reason   Text        `json:"reason,omitempty"`
}

// A SentAnswer is the answer to one part, within a submission.
type SentAnswer struct {
	Part  Text   `json:"part"`
	Hash  string `json:"sha256"`
	Build string `json:"build,omitempty"`
}

// A Refusal is a submission that the contest called invalid.
type Refusal struct {
	// Hash stands for the submission's revision and answers.
	Hash   string `json:"hash"`
	Reason Text   `json:"reason"`
}
