package export

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/digest"
	"github.com/evofarm/evofarm/internal/files/atomicfile"
	"github.com/evofarm/evofarm/internal/problemfile"
)

const (
	manifestFile   = ".evofarm-manifest.json"
	manifestFormat = 1
)

// A manifest records what was written to a folder. It is safe to lose: a file
// that does not match its record is judged before it is replaced.
type manifest struct {
	Format int `json:"format"`
	// Answers are by file name, which may follow "GAME/".
	Answers map[string]record `json:"answers"`
}

type record struct {
	Farm string `json:"farm"`
	// Problem is GAME/NAME.
	Problem  string `json:"problem"`
	Revision string `json:"revision"`
	// Score is empty if the answer lacks parts that a score needs.
	Score json.Number `json:"score,omitempty"`
	// SHA256 is empty if the record only says which problem has the file's name.
	SHA256 string `json:"sha256"`
	// Parts and Builds are as in api.Submission.
	Parts  map[string]json.Number `json:"parts,omitempty"`
	Builds []string               `json:"builds,omitempty"`
	// EarlierBest means that the file was the best of an earlier revision too.
	EarlierBest bool `json:"earlier_best,omitempty"`
}

func (r record) game() string {
	game, _, _ := strings.Cut(r.Problem, "/")
	return game
}

func (r record) score() *json.Number {
	if r.Score == "" {
		return nil
	}
	return &r.Score
}

func (r record) sameAnswer(other record) bool {
	return r.Farm == other.Farm && r.Problem == other.Problem && r.Revision == other.Revision && r.Score == other.Score && r.SHA256 == other.SHA256
}

func recordOf(farm string, submission api.Submission) record {
	r := record{
		Farm: farm, Problem: submission.Problem.FullName(), Revision: submission.Problem.Revision,
		SHA256: digest.Of(submission.Data), Parts: submission.PartScores, Builds: submission.Builds,
	}
	if submission.Problem.Score != nil {
		r.Score = *submission.Problem.Score
	}
	return r
}

var errDamaged = errors.New("the manifest is damaged")

// readManifest returns an empty manifest if there is none, or with errDamaged.
func (f *Folder) readManifest() (manifest, error) {
	path := f.pathOf(manifestFile)
	empty := manifest{Format: manifestFormat, Answers: map[string]record{}}
	data, err := readRegular(path)
	if errors.Is(err, fs.ErrNotExist) {
		return empty, nil
	}
	if err != nil {
		return manifest{}, err
	}
	// A field of the wrong type does not stop decoding, so the format is known
	// even if a newer one has another shape.
	var found manifest
	err = json.Unmarshal(games.PlainText(data), &found)
	if found.Format > manifestFormat {
		return manifest{}, problemfile.Unusable(path, fmt.Errorf(
			"the manifest has format %d, and this evofarm reads format %d; upgrade, or choose another folder with %s", found.Format, manifestFormat, f.flag))
	}
	if err != nil || found.Format < 1 || found.Answers == nil {
		return empty, errDamaged
	}
	return found, nil
}

func (m manifest) write(path string) error {
	data, err := json.MarshalIndent(m, "", "  ")
	if err != nil {
		return err
	}
	return atomicfile.Write(path, append(data, '\n'), filePermissions)
}
