package coordinator

import (
	"cmp"
	"math/big"
	"slices"
	"sync"
	"time"

	"github.com/evofarm/evofarm/internal/problemfile"
)

// A Milestone is a game's total from one moment on, over the files that were Solved by then.
type Milestone struct {
	At     time.Time `json:"at"`
	Total  string    `json:"total"`
	Solved int       `json:"solved"`
}

const (
	// mostMilestones is about as many as a chart can show.
	mostMilestones = 256
	// Timelines are kept for timelineRest times as long as they took to work
	// out. So they take a small share of one core, however many pages are open.
	timelineRest    = 300
	longestRest     = 30 * time.Second
	mostCachedSpans = 4
)

type timelineCache struct {
	mu     sync.Mutex
	bySpan map[time.Duration]cachedTimelines
}

func (t *timelineCache) forget() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.bySpan = nil
}

type cachedTimelines struct {
	byGame  map[string][]Milestone
	expires time.Time
}

// timelines has each game's total over the last span, or since its first best.
// The result must not be changed.
func (c *Coordinator) timelines(span time.Duration) map[string][]Milestone {
	cache := &c.timelineCache
	cache.mu.Lock()
	defer cache.mu.Unlock()
	now := time.Now()
	if cached := cache.bySpan[span]; now.Before(cached.expires) {
		return cached.byGame
	}
	byGame := map[string][]Milestone{}
	for game, courses := range c.courses() {
		byGame[game] = timelineOf(courses, now, span)
	}
	if cache.bySpan == nil || len(cache.bySpan) > mostCachedSpans {
		cache.bySpan = map[time.Duration]cachedTimelines{}
	}
	cache.bySpan[span] = cachedTimelines{byGame, now.Add(min(longestRest, timelineRest*time.Since(now)))}
	return byGame
}

// A course is the history of each part of one file.
type course struct {
	sheet     *problemfile.Loaded
	histories [][]entry
}

// courses are by game.
func (c *Coordinator) courses() map[string][]course {
	c.mu.Lock()
	defer c.mu.Unlock()
	byGame := map[string][]course{}
	for _, f := range c.files {
		if c.behind(f) {
			continue
		}
		histories := make([][]entry, len(f.problems))
		for i, p := range f.problems {
			histories[i] = p.history
		}
		byGame[f.key.game] = append(byGame[f.key.game], course{f.sheet, histories})
	}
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

func timelineOf(courses []course, now time.Time, span time.Duration) (timeline []Milestone) {
	p := periods{from: now, width: time.Millisecond, all: make([]period, mostMilestones)}
	for _, course := range courses {
		for _, history := range course.histories {
			if len(history) > 0 && history[0].Judged.Before(p.from) {
				p.from = history[0].Judged
			}
		}
	}
	if span > 0 && now.Sub(p.from) > span {
		p.from = now.Add(-span)
	}
	// A width that seldom changes keeps a chart from shimmering.
	for p.width < now.Sub(p.from)/(mostMilestones-1) {
		p.width *= 2
	}
	for _, course := range courses {
		p.enter(course)
	}

	var total big.Int
	solved := 0
	for i := range p.all {
		period := &p.all[i]
		total.Add(&total, &period.gain)
		solved += period.solved
		if solved > 0 && !period.last.IsZero() {
			timeline = append(timeline, Milestone{period.last, sumText(courses[0].sheet.Info, &total), solved})
		}
	}
	return timeline
}

// enter adds the changes in one file's score. Its parts are combined once in each period.
func (p periods) enter(course course) {
	type step struct {
		period, part int
		best         *entry
	}
	var steps []step
	for part, history := range course.histories {
		index := 0
		for i := range history {
			index = max(index, p.indexOf(history[i].Judged)) // The clock may have been put back.
			steps = append(steps, step{index, part, &history[i]})
		}
	}
	slices.SortStableFunc(steps, func(a, b step) int { return cmp.Compare(a.period, b.period) })

	scores := map[string]int64{}
	var before *int64
	var scratch big.Int
	for i, s := range steps {
		period := &p.all[s.period]
		scores[course.sheet.Parts[s.part].Name] = s.best.Score
		if s.best.Judged.After(period.last) {
			period.last = s.best.Judged
		}
		if i+1 < len(steps) && steps[i+1].period == s.period {
			continue
		}
		if before != nil {
			period.gain.Sub(&period.gain, scratch.SetInt64(*before))
			period.solved--
		}
		before = course.sheet.Combine(scores)
		if before != nil {
			period.gain.Add(&period.gain, scratch.SetInt64(*before))
			period.solved++
		}
	}
}
