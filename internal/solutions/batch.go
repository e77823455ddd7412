package solutions

import "github.com/evofarm/evofarm/internal/atomicfile"

// A batch is written when it reaches either bound. Each of its files is open
// meanwhile, and macOS allows a process 256.
const (
	batchFiles = 128
	batchBytes = 16 << 20
)

// A batch is the answers that wait to be written together. Synced one by one,
// a few hundred would take longer than an interrupted command has.
type batch struct {
	plans []plan
	// results has the place for each plan's result.
	results []*Result
	bytes   int
}

// enqueue carries out a plan, and fills in its result, by the next flush.
func (p *pull) enqueue(next plan, result *Result) {
	b := &p.batch
	b.plans, b.results, b.bytes = append(b.plans, next), append(b.results, result), b.bytes+len(next.write.Data)
	if len(b.plans) >= batchFiles || b.bytes >= batchBytes {
		p.flush()
	}
}

func (p *pull) flush() {
	var files []atomicfile.File
	for _, waiting := range p.batch.plans {
		files = append(files, atomicfile.File{Name: waiting.write.FileName, Data: waiting.write.Data})
	}
	for i, err := range atomicfile.WriteAll(p.path, files, filePermissions) {
		done, result := p.batch.plans[i], p.batch.results[i]
		if err != nil {
			*result = failed(done.Problem, err)
			continue
		}
		*result, p.records[done.write.FileName] = done.Result, recordOf(p.farm.ID(), *done.write)
		if done.warning != "" {
			p.log.Warn(done.warning)
		}
	}
	p.batch = batch{}
}
