package toygame

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/evofarm/evofarm/games"
)

// Regions is a Tour of each of several regions, scored by their sum once all
// have one.
//
// A file has, for each region, the line "region NAME" and then its cities. A
// submission has a line "NAME: ANSWER" for each.
type Regions struct{ Tour }

const regionHeading = "region "

// Atlas returns a Regions file named NAME.atlas, with count cities in each region.
func Atlas(name string, count int, regions ...string) games.File {
	var data []byte
	for i, region := range regions {
		data = fmt.Appendf(data, "%s%s\n%s", regionHeading, region, scatter(count, uint64(i)))
	}
	return games.File{Name: name + ".atlas", Data: data}
}

// Info names the game "regions".
func (r Regions) Info() games.Info {
	info := r.Tour.Info()
	info.Name = "regions"
	info.AnswerEnding = ".tours"
	info.Decimals = 2
	info.Options = []games.Option{{Name: "tolls", Help: "roads, each as FROM-TO, that cost 10.00 more"}}
	return info
}

// Recognise goes by the first line.
func (Regions) Recognise(file games.File) bool {
	return strings.HasPrefix(text(file.Data), regionHeading)
}

// Load reads one region's cities.
func (r Regions) Load(_ context.Context, source games.Source) (games.Problem, error) {
	return r.load(source, regionsOf(source.File)[source.Part])
}

func regionsOf(file games.File) map[string]string {
	regions := map[string]string{}
	for _, region := range strings.Split(text(file.Data), regionHeading)[1:] {
		name, cities, _ := strings.Cut(region, "\n")
		regions[name] = cities
	}
	return regions
}

// Parts names the regions.
func (Regions) Parts(file games.File) ([]string, error) {
	return slices.Sorted(maps.Keys(regionsOf(file))), nil
}

// Join writes a line for each region.
func (Regions) Join(_ games.File, answers map[string][]byte) (submission []byte, _ error) {
	for _, region := range slices.Sorted(maps.Keys(answers)) {
		submission = fmt.Appendf(submission, "%s: %s\n", region, answers[region])
	}
	return submission, nil
}

// Split reads what Join wrote.
func (Regions) Split(file games.File, submission []byte) (map[string][]byte, error) {
	regions := regionsOf(file)
	answers := map[string][]byte{}
	for line := range strings.Lines(text(submission)) {
		region, answer, found := strings.Cut(strings.TrimSpace(line), ": ")
		if !found {
			return nil, fmt.Errorf("%q is not REGION: TOUR", line)
		}
		if _, ours := regions[region]; ours {
			answers[region] = []byte(answer)
		}
	}
	return answers, nil
}

// Combine adds up the regions' scores.
func (Regions) Combine(file games.File, scores map[string]int64) (sum int64, ok bool) {
	for _, score := range scores {
		sum += score
	}
	return sum, len(scores) == len(regionsOf(file))
}
