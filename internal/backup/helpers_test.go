package backup

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/evofarm/evofarm/internal/digest"
	"github.com/evofarm/evofarm/population"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

var (
	noon     = time.Date(2026, 7, 4, 12, 0, 0, 123456789, time.UTC)
	settings = []Setting{{Match: "t*", Key: "priority", Value: "2", By: "ann", At: noon, Replaces: "1"}}
)

func constant[Value any](value Value) func() (Value, error) {
	return func() (Value, error) { return value, nil }
}

// sample has a value in every field, and the values that JSON is apt to lose.
func sample(name string, parts ...Text) Problem {
	origin := population.Origin{Strategy: "beam", Seed: math.MaxUint64, Worker: "laptop", Config: "abcd", Parent: 1<<53 + 1, Ancestor: "walk"}
	answers := map[string][]byte{}
	entry := func(answer string, score *int64, fault Text) []Entry {
		answers[digest.Of([]byte(answer))] = []byte(answer)
		return []Entry{{Hash: digest.Of([]byte(answer)), Score: score, Outcome: "won", Fault: fault, Origin: origin, Judged: noon}}
	}
	ledger := Ledger{
		History:   entry("best\n", new(int64(math.MaxInt64)), ""),
		RunnersUp: entry("second\n", new(int64(math.MinInt64+1)), ""),
		Rejects:   entry("wrong\n", nil, "no move \xff"),
	}
	learnt := &Population{
		Work:   map[string]Work{"beam": {Steps: 1<<53 + 1, CPUSeconds: 0.1, Bests: 2}},
		Copies: map[string]int64{"lambda": 3}, Parents: 4, ParentsMet: map[string]int64{"lambda": 5},
		Members: []Member{
			{Trace: []byte{1, 1, 1}, Snapshot: []byte{0xff}, Hash: math.MaxUint64, Guide: Float(math.Inf(-1)), Niche: 1<<53 + 1, Met: []uint32{7}, Origin: origin},
			{Answer: []byte("best\n"), Score: new(int64(1<<53 + 1)), Done: true, Guide: 1.0 / 3},
		},
	}
	data := []byte("#R.L#\n")
	kept := Answers{Ledger: ledger, Answer: func(hash string) ([]byte, error) { return answers[hash], nil }}
	revision := Revision{ID: "0123456789ab", Rules: 2, Options: map[string][]Text{"phrases": {"ei!", "\xfe"}}, FileName: name + ".map", Data: constant(data)}
	for _, part := range parts {
		revision.Parts = append(revision.Parts, Part{Name: part, Read: constant(kept), Population: constant(learnt)})
	}
	return Problem{Game: "maze", Name: name, Removed: true, Watched: digest.Of(data), Revisions: []Revision{revision},
		Best: &Submission{Ending: ".route", Data: []byte("best\n"), Score: new(json.Number("92233720368547758.07"))}}
}

func write(t *testing.T, problems ...Problem) []byte {
	t.Helper()
	var archive bytes.Buffer
	w := NewWriter(&archive, Farm{ID: "farm2345", Settings: settings})
	for _, p := range problems {
		check(t, w.Add(p))
	}
	check(t, w.Finish())
	return archive.Bytes()
}

func open(t *testing.T, archive []byte) (*Reader, error) {
	r, err := Open("farm.zip", bytes.NewReader(archive), int64(len(archive)))
	if err != nil {
		return nil, err
	}
	return r, r.Check(t.Context())
}

// A loadedProblem has all that a Problem's functions read.
type loadedProblem struct {
	Problem
	files       [][]byte
	ledgers     []Ledger
	populations []*Population
}

// load overlooks what the writer chooses, and what the reader skips.
func load(t *testing.T, p Problem) loadedProblem {
	t.Helper()
	loaded := loadedProblem{Problem: Problem{Game: p.Game, Name: p.Name, Removed: p.Removed, Watched: p.Watched}}
	for _, revision := range p.Revisions {
		data, err := revision.Data()
		check(t, err)
		loaded.files = append(loaded.files, data)
		described := Revision{ID: revision.ID, Rules: revision.Rules, Options: revision.Options, FileName: revision.FileName, Direction: revision.Direction}
		for _, part := range revision.Parts {
			described.Parts = append(described.Parts, Part{Name: part.Name})
			answers, err := part.Read()
			check(t, err)
			loaded.ledgers = append(loaded.ledgers, answers.Ledger)
			for _, entry := range answers.Ledger.Entries() {
				answer, err := answers.Answer(entry.Hash)
				check(t, err)
				loaded.files = append(loaded.files, answer)
			}
			var population *Population
			if part.Population != nil {
				population, err = part.Population()
				check(t, err)
			}
			loaded.populations = append(loaded.populations, population)
		}
		loaded.Revisions = append(loaded.Revisions, described)
	}
	return loaded
}

func expectProblems(t *testing.T, archive []byte, want ...Problem) *Reader {
	t.Helper()
	r, err := open(t, archive)
	check(t, err)
	if r.ID != "farm2345" || !slices.Equal(r.Settings, settings) || len(r.Problems) != len(want) {
		t.Fatalf("the manifest is %+v", r.Manifest)
	}
	for i, listing := range r.Problems {
		got, err := r.Problem(listing)
		check(t, err)
		if got, want := load(t, got), load(t, want[i]); !reflect.DeepEqual(got, want) {
			t.Errorf("read\n%+v\nwant\n%+v", got, want)
		}
	}
	return r
}

// A folder is an unpacked archive.
type folder map[string]string

func unzip(t *testing.T, archive []byte) folder {
	t.Helper()
	r, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	check(t, err)
	files := folder{}
	for _, file := range r.File {
		content, err := file.Open()
		check(t, err)
		data, err := io.ReadAll(content)
		check(t, err)
		files[file.Name] = string(data)
	}
	return files
}

// zip lets finish add entries of its own.
func (f folder) zip(t *testing.T, finish ...func(*zip.Writer)) []byte {
	t.Helper()
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		file, err := w.CreateHeader(&zip.FileHeader{Name: name})
		check(t, err)
		_, err = io.WriteString(file, f[name])
		check(t, err)
	}
	for _, add := range finish {
		add(w)
	}
	check(t, w.Close())
	return archive.Bytes()
}

// resum makes the checksums agree with an edit.
func (f folder) resum() {
	delete(f, checksumsFile)
	var list []byte
	for name, content := range f {
		list = fmt.Appendf(list, "%s  %s\n", digest.Of([]byte(content)), name)
	}
	f[checksumsFile] = string(list)
}
