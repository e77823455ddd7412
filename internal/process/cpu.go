package process

import (
	"runtime"
	"time"

	"github.com/evofarm/evofarm/internal/process/cputime"
)

// CPU is the processor time that the program and its forks have used so far.
// While they run, it moves in steps of 10 ms.
func (p *Process) CPU() time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.ended {
		return p.exit.CPU
	}
	return p.group.measure().cpu
}

// NoteCPU takes the program's own reading of its processor time, which is newer than the latest scan.
func (p *Process) NoteCPU(total time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.count(total)
}

// count charges the part of the program's processor time that has not been charged yet.
func (p *Process) count(total time.Duration) {
	if total > p.counted {
		cputime.Charge(total - p.counted)
		p.counted = total
	}
}

// AfterCPU is like time.After on the processor time of the program and its forks. It fires too
// once they are idle for about as long, since a program that hangs would never reach the limit.
func (p *Process) AfterCPU(limit time.Duration) <-chan time.Time {
	fired := make(chan time.Time, 1)
	go func() {
		if p.awaitCPU(limit) {
			fired <- time.Now()
		}
	}()
	return fired
}

const (
	// A program is idle if it uses less than one core divided by idleDivisor. A busy machine seldom gives it so little.
	idleDivisor = 50
	// minIdlePeriod is long enough for that share to show in CPU.
	minIdlePeriod = time.Second
)

// awaitCPU returns false if the program ends first.
func (p *Process) awaitCPU(limit time.Duration) bool {
	period := max(limit, minIdlePeriod)
	periodEnd := time.Now().Add(period)
	var usedBefore time.Duration
	for used := p.CPU(); used < limit; used = p.CPU() {
		if time.Now().After(periodEnd) {
			if used-usedBefore < period/idleDivisor {
				break
			}
			periodEnd = time.Now().Add(period)
			usedBefore = used
		}
		soonest := (limit - used) / time.Duration(runtime.NumCPU())
		select {
		case <-p.done:
			return false
		case <-time.After(max(scanInterval/5, min(soonest, time.Until(periodEnd)))):
		}
	}
	return true
}
