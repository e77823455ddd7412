package export

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/robustio"

	"github.com/evofarm/evofarm/internal/digest"
)

// clearStale moves aside the files that this farm wrote when the answers of a
// problem had another ending.
func (p *pull) clearStale(results []Result) {
	written := map[string][]string{}
	for name, listed := range p.records {
		baseName := strings.TrimPrefix(name, listed.game()+"/")
		if listed.Farm == p.farm.ID() && filepath.IsLocal(name) && filepath.Base(baseName) == baseName {
			written[listed.Problem] = append(written[listed.Problem], name)
		}
	}
	for i := range results {
		result := &results[i]
		if result.Action == Failed {
			continue
		}
		for _, name := range slices.Sorted(slices.Values(written[result.Problem.FullName()])) {
			if current := p.taken[strings.ToLower(name)]; current == p.pathOf(name) || sameFile(current, p.pathOf(name)) {
				continue
			}
			switch moved, err := p.moveAside(name, "was written before the problem or its rules changed"); {
			case err != nil:
				*result = failed(result.Problem, err)
			case moved && result.Action == Unsolved:
				result.Action = Removed
			}
		}
	}
}

// moveAside moves a file among the copies, unless someone has changed it.
func (p *pull) moveAside(name, reason string) (moved bool, err error) {
	filePath := p.pathOf(name)
	data, err := readRegular(filePath)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, err
	}
	moved = err == nil && digest.Of(data) == p.records[name].SHA256
	if moved {
		copyPath, err := p.keepCopy(path.Base(name), data)
		if err == nil {
			err = robustio.RemoveAll(filePath)
		}
		if err != nil {
			return false, err
		}
		p.log.Warn("removed " + filePath + ", which " + reason + "; a copy is in " + copyPath)
	}
	delete(p.records, name)
	return moved, nil
}
