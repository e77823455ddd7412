package backup

import (
	"errors"
	"fmt"

	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/text/pattern"
)

func (m Manifest) validate() error {
	for _, id := range append([]string{m.ID}, m.Restored...) {
		if !pattern.Word().MatchString(id) {
			return fmt.Errorf("%.80q is not a farm's ID", id)
		}
	}
	listed := map[[2]string]bool{}
	for _, listing := range m.Problems {
		key := [2]string{listing.Game, listing.Name}
		if listed[key] {
			return fmt.Errorf("it lists %s/%s twice", listing.Game, listing.Name)
		}
		listed[key] = true
	}
	return nil
}

// validate refuses what no farm could have stored.
func (p Problem) validate(listing Listing) error {
	switch {
	case p.Game != listing.Game || p.Name != listing.Name:
		return errors.New("it is not the problem that the manifest lists")
	case !pattern.Word().MatchString(p.Game):
		return fmt.Errorf("%.80q is not a game's name", p.Game)
	case len(p.Revisions) == 0:
		return errors.New("it has no revision")
	case p.Sent != nil && (len(p.Sent.Log) == 0 || p.Sent.Turns < len(p.Sent.Log) || p.Sent.Failures < 0):
		return errors.New("it has an impossible count of submissions")
	}
	ids := map[string]bool{}
	for _, revision := range p.Revisions {
		if !pattern.Word().MatchString(revision.ID) || ids[revision.ID] {
			return fmt.Errorf("the revision ID %.80q is malformed or repeated", revision.ID)
		}
		ids[revision.ID] = true
		if err := revision.validate(p.Name); err != nil {
			return fmt.Errorf("revision %s: %w", revision.ID, err)
		}
	}
	return nil
}

func (r Revision) validate(name string) error {
	if problemfile.CheckName(r.FileName) != nil || problemfile.ProblemName(r.FileName) != name {
		return fmt.Errorf("the problem %.80q cannot have the file %.80q", name, r.FileName)
	}
	if len(r.Parts) == 0 {
		return errors.New("it has no part")
	}
	names := map[Text]bool{}
	for _, part := range r.Parts {
		if names[part.Name] {
			return fmt.Errorf("it has the part %.80q twice", part.Name)
		}
		names[part.Name] = true
	}
	return nil
}

// validate refuses a list that repeats an answer, since a few packed bytes could then fill the farm's memory.
func (l Ledger) validate() error {
	for _, list := range [][]Entry{l.History, l.RunnersUp, l.Rejects} {
		listed := map[string]bool{}
		for _, entry := range list {
			if listed[entry.Hash] {
				return fmt.Errorf("it lists the answer %.80q twice", entry.Hash)
			}
			listed[entry.Hash] = true
		}
	}
	return nil
}

// hasFiniteTimes refuses times whose sum would be infinite, which no report could hold.
func (p Population) hasFiniteTimes() bool {
	for _, work := range p.Work {
		if max(work.CPUSeconds, -work.CPUSeconds) > 1e100 {
			return false
		}
	}
	return true
}
