package solutions

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/evofarm/evofarm/games"
)

// clearStale takes away the files that this farm wrote and no longer stands by:
// those of problems that are now unsolved, or whose answers have another ending.
func (p *pull) clearStale(results []Result) {
	written := map[string][]string{}
	for name, listed := range p.records {
		if listed.Farm == p.farm.ID() && filepath.IsLocal(name) && filepath.Base(name) == name {
			written[listed.Problem] = append(written[listed.Problem], name)
		}
	}
	for i := range results {
		result := &results[i]
		if result.Action == Failed {
			continue
		}
		for _, name := range slices.Sorted(slices.Values(written[result.Problem.FullName()])) {
			if path := p.pathOf(name); path == result.Path || sameFile(path, result.Path) {
				continue
			}
			switch removed, err := p.withdraw(name); {
			case err != nil:
				*result = failed(result.Problem, err)
			case removed && result.Action == Unsolved:
				result.Action = Removed
			}
		}
	}
}

// withdraw moves a file among the copies, unless someone has changed it.
func (p *pull) withdraw(name string) (removed bool, err error) {
	path := p.pathOf(name)
	present, err := readRegular(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, err
	}
	if removed = err == nil && hashOf(present) == p.records[name].SHA256; removed {
		copyPath, err := p.keepCopy(games.File{Name: name, Data: present})
		if err == nil {
			err = os.Remove(path)
		}
		if err != nil {
			return false, err
		}
		p.log.Warn("removed " + path + ", which was revoked, or answers an earlier revision of its problem; a copy is in " + copyPath)
	}
	delete(p.records, name)
	return removed, nil
}
