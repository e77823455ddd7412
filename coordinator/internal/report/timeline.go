package report

import (
	"cmp"
	"math/big"
	"slices"
	"sync"
	"time"

	"github.com/evofarm/evofarm/coordinator/internal/bests"
	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/internal/api"
)

const (
	// maxMilestones is about as many as a chart can show.
	maxMilestones = 256
	// Timelines are cached for cacheFactor times as long as they took to work
	// out. So they take a small share of one core, however many pages are open.
	cacheFactor    = 300
	maxCacheTime   = 30 * time.Second
	maxCachedSpans = 4
)

type timelineCache struct {
	mu     sync.Mutex
	bySpan map[time.Duration]cachedTimelines
}

type cachedTimelines struct {
	byGame  map[string][]api.Milestone
	expires time.Time
}

// ForgetTimelines is for a change to the past, such as a revocation.
func (r *Reporter) ForgetTimelines() {
	r.timelines.mu.Lock()
	defer r.timelines.mu.Unlock()
	r.timelines.bySpan = nil
}

// timelinesOver has each game's total over the last span, or since its first best.
// The result must not be changed.
func (r *Reporter) timelinesOver(span time.Duration) map[string][]api.Milestone {
	cache := &r.timelines
	cache.mu.Lock()
	defer cache.mu.Unlock()
	now := time.Now()
	if cached := cache.bySpan[span]; now.Before(cached.expires) {
		return cached.byGame
	}
	state := r.registry.State()
	filesByGame := map[string][]*bests.File{}
	for _, f := range r.bests.Files() {
		if !state.HasOtherRules(f.Loaded.Info) {
			filesByGame[f.Key.Game] = append(filesByGame[f.Key.Game], f)
		}
	}
	byGame := map[string][]api.Milestone{}
	for game, files := range filesByGame {
		byGame[game] = timelineOf(files, now, span)
	}
	if cache.bySpan == nil || len(cache.bySpan) > maxCachedSpans {
		cache.bySpan = map[time.Duration]cachedTimelines{}
	}
	cache.bySpan[span] = cachedTimelines{byGame, now.Add(min(maxCacheTime, cacheFactor*time.Since(now)))}
	return byGame
}

// A period is what changed in one slice of a timeline. last is zero if nothing did.
type period struct {
	last   time.Time
	gain   big.Int
	solved int
}

// periods cut time into slices of one width. The first has all that came before from.
type periods struct {
	from  time.Time
	width time.Duration
	all   []period
}

func (p periods) indexOf(at time.Time) int {
	if !at.After(p.from) {
		return 0
	}
	return min(len(p.all)-1, 1+int(at.Sub(p.from)/p.width))
}

func timelineOf(files []*bests.File, now time.Time, span time.Duration) (timeline []api.Milestone) {
	p := periods{from: now, width: time.Millisecond, all: make([]period, maxMilestones)}
	for _, f := range files {
		for _, part := range f.Parts {
			if history := part.Ledger.History; len(history) > 0 && history[0].Judged.Before(p.from) {
				p.from = history[0].Judged
			}
		}
	}
	if span > 0 && now.Sub(p.from) > span {
		p.from = now.Add(-span)
	}
	// A width that seldom changes keeps the chart's points from moving at each refresh.
	for p.width < now.Sub(p.from)/(maxMilestones-1) {
		p.width *= 2
	}
	for _, f := range files {
		p.add(f)
	}
	var total big.Int
	solved := 0
	for i := range p.all {
		period := &p.all[i]
		total.Add(&total, &period.gain)
		solved += period.solved
		if solved > 0 && !period.last.IsZero() {
			timeline = append(timeline, api.Milestone{At: period.last, Total: api.SumText(files[0].Loaded.Info, &total), Solved: solved})
		}
	}
	return timeline
}

// add enters the changes in one file's score. Its parts are combined once in each period.
func (p periods) add(f *bests.File) {
	type step struct {
		period int
		part   string
		best   *records.Entry
	}
	var steps []step
	for _, part := range f.Parts {
		index := 0
		for i := range part.Ledger.History {
			best := &part.Ledger.History[i]
			index = max(index, p.indexOf(best.Judged)) // The clock may have been put back.
			steps = append(steps, step{index, part.Name, best})
		}
	}
	slices.SortStableFunc(steps, func(a, b step) int { return cmp.Compare(a.period, b.period) })
	scores := map[string]int64{}
	var score *int64
	var scratch big.Int
	for i, s := range steps {
		period := &p.all[s.period]
		scores[s.part] = s.best.Score
		if s.best.Judged.After(period.last) {
			period.last = s.best.Judged
		}
		if i+1 < len(steps) && steps[i+1].period == s.period {
			continue
		}
		if score != nil {
			period.gain.Sub(&period.gain, scratch.SetInt64(*score))
			period.solved--
		}
		score = f.Loaded.Combine(scores)
		if score != nil {
			period.gain.Add(&period.gain, scratch.SetInt64(*score))
			period.solved++
		}
	}
}
