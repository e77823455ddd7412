package honeycomb

import (
	"bytes"
	"encoding/json"
	"math"
	"slices"
	"strconv"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/gamekit/jsonfield"
)

// An entry is one item of the contest's submission.
type entry struct {
	ProblemID int64  `json:"problemId"`
	Seed      uint32 `json:"seed"`
	Tag       string `json:"tag,omitempty"`
	Solution  string `json:"solution"`
}

func partOf(seed uint32) string { return strconv.FormatUint(uint64(seed), 10) }

func (p *problemFile) distinctSeeds() (seeds []uint32) {
	for _, seed := range p.seeds {
		if !slices.Contains(seeds, seed) {
			seeds = append(seeds, seed)
		}
	}
	return seeds
}

// Parts names each game by its seed.
func (game) Parts(file games.File) (parts []string, err error) {
	p, err := parseProblemFile(file.Data)
	for _, seed := range p.distinctSeeds() {
		parts = append(parts, partOf(seed))
	}
	return parts, err
}

func (game) Join(file games.File, answers map[string][]byte) ([]byte, error) {
	p, err := parseProblemFile(file.Data)
	if err != nil {
		return nil, err
	}
	var entries []entry
	for _, seed := range p.distinctSeeds() {
		if answer, solved := answers[partOf(seed)]; solved {
			entries = append(entries, entry{ProblemID: p.id, Seed: seed, Solution: string(answer)})
		}
	}
	return writeEntries(entries)
}

// Split takes the latest of a seed's solutions, as the contest did.
func (g game) Split(file games.File, submission []byte) (map[string][]byte, error) {
	all, err := g.SplitAll(file, submission)
	answers := map[string][]byte{}
	for part, solutions := range all {
		answers[part] = solutions[len(solutions)-1]
	}
	return answers, err
}

func (game) SplitAll(file games.File, submission []byte) (map[string][][]byte, error) {
	p, err := parseProblemFile(file.Data)
	if err != nil {
		return nil, err
	}
	entries, err := readEntries(submission)
	answers := map[string][][]byte{}
	for _, e := range entries {
		if e.ProblemID == p.id && slices.Contains(p.seeds, e.Seed) {
			part := partOf(e.Seed)
			answers[part] = append(answers[part], []byte(e.Solution))
		}
	}
	return answers, err
}

// Combine divides by the length of the list of seeds, although a seed that is listed
// twice is played once. The contest's leaderboard did the same.
func (game) Combine(file games.File, scores map[string]int64) (score int64, ok bool) {
	p, err := parseProblemFile(file.Data)
	if err != nil || len(scores) == 0 {
		return 0, false
	}
	for _, part := range scores {
		score += part
	}
	return score / int64(len(p.seeds)), true
}

// Bundle counts the distinct problem ids in a submission.
func (game) Bundle(submission []byte) (files int, err error) {
	if !bytes.Contains(games.PlainText(submission), []byte(`"problemId"`)) {
		return 0, nil
	}
	entries, err := readEntries(submission)
	ids := map[int64]bool{}
	for _, e := range entries {
		ids[e.ProblemID] = true
	}
	return len(ids), err
}

func (game) Tag(submission []byte, tag string) ([]byte, error) {
	entries, err := readEntries(submission)
	if err != nil {
		return nil, err
	}
	for i := range entries {
		entries[i].Tag = tag
	}
	return writeEntries(entries)
}

func readEntries(submission []byte) (entries []entry, err error) {
	document := jsonfield.Read(submission)
	for _, item := range document.List(0, math.MaxInt) {
		fields := item.Object()
		entries = append(entries, entry{
			ProblemID: fields("problemId").Whole(-maxID, maxID),
			Seed:      uint32(fields("seed").Whole(0, math.MaxUint32)),
			Solution:  fields("solution").Text(),
		})
	}
	if err := document.Err(); err != nil {
		return nil, games.Invalid("it is not a list of solutions: %v", err)
	}
	return entries, nil
}

// writeEntries writes a JSON list with one entry on each line.
func writeEntries(entries []entry) ([]byte, error) {
	lines := make([][]byte, len(entries))
	for i, e := range entries {
		var err error
		if lines[i], err = json.Marshal(e); err != nil {
			return nil, err
		}
	}
	return slices.Concat([]byte("["), bytes.Join(lines, []byte(",\n")), []byte("]\n")), nil
}
