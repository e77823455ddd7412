package export

import (
	"cmp"
	"os"
	"path/filepath"

	"github.com/evofarm/evofarm/internal/files/atomicfile"
)

// A batch is written when it reaches either bound. Each of its files is open
// meanwhile, and macOS allows a process 256.
const (
	batchFiles = 128
	batchBytes = 16 << 20
)

// A batch is the answers that wait to be written together. Synced one by one,
// a few hundred would take longer than an interrupted command has.
type batch struct {
	// folder is where all of them go.
	folder string
	plans  []plan
	// results has the place for each plan's result.
	results []*Result
	bytes   int
}

// enqueue carries out a plan, and fills in its result, by the next flush.
func (p *pull) enqueue(next plan, result *Result) {
	b := &p.batch
	if folder := filepath.Dir(next.Path); folder != b.folder {
		p.flush()
		b.folder = folder
	}
	b.plans = append(b.plans, next)
	b.results = append(b.results, result)
	b.bytes += len(next.write.best.Data) + len(next.write.data)
	if len(b.plans) >= batchFiles || b.bytes >= batchBytes {
		p.flush()
	}
}

func (p *pull) flush() {
	b := p.batch
	p.batch = batch{}
	if len(b.plans) == 0 {
		return
	}
	folderErr := os.MkdirAll(b.folder, folderPermissions)
	var files []atomicfile.File
	// places has the index in the batch of each of files.
	var places []int
	for i, waiting := range b.plans {
		if err := cmp.Or(folderErr, waiting.write.checkUnchanged()); err != nil {
			*b.results[i] = failed(waiting.Problem, err)
			continue
		}
		files = append(files, atomicfile.File{Name: waiting.write.baseName(), Data: waiting.write.best.Data})
		places = append(places, i)
	}
	for i, err := range atomicfile.WriteAll(b.folder, files, filePermissions) {
		done := b.plans[places[i]]
		result := b.results[places[i]]
		if err != nil {
			*result = failed(done.Problem, err)
			continue
		}
		*result = done.Result
		p.records[done.write.name] = recordOf(p.farm.ID(), *done.write.best)
		if done.warning != "" {
			p.log.Warn(done.warning)
		}
	}
}
