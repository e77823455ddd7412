// Cvrp is evofarm with one game: capacitated vehicle routing, in CVRPLIB's files.
// It shows ruin and repair, and crossover.
package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/evofarm/evofarm"
	"github.com/evofarm/evofarm/games"
)

func main() { evofarm.Main(cvrp{}) }

type cvrp struct{}

func (cvrp) Info() games.Info {
	return games.Info{Name: "cvrp", Rules: 1, Direction: games.Minimise, AnswerEnding: ".sol"}
}

func (cvrp) Recognise(file games.File) bool {
	return strings.HasSuffix(strings.ToLower(file.Name), ".vrp")
}

type problem struct {
	capacity int
	// Node 0 is the depot, and the others are the customers.
	places  []point
	demands []int
	// A process that only judges never needs the tables.
	tables func() *tables
}

type point struct{ x, y float64 }

// These bound the table of distances, and each entry.
const maxNodes, maxCoordinate = 10_001, 1e8

func (cvrp) Load(_ context.Context, source games.Source) (games.Problem, error) {
	p := &problem{}
	header := map[string]string{}
	section := ""
	for i, line := range strings.Split(string(games.PlainText(source.File.Data)), "\n") {
		var err error
		switch key, value, isHeader := strings.Cut(line, ":"); {
		case strings.TrimSpace(line) == "" || section == "EOF":
		case strings.HasSuffix(strings.TrimSpace(key), "_SECTION") || strings.TrimSpace(key) == "EOF":
			section = strings.TrimSpace(key)
		case isHeader:
			header[strings.TrimSpace(key)] = strings.TrimSpace(value)
		default:
			err = p.readRow(section, line)
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %.40q %w", i+1, line, err)
		}
	}
	p.capacity, _ = strconv.Atoi(header["CAPACITY"]) // If it is no number, it is too small.
	switch {
	case header["EDGE_WEIGHT_TYPE"] != "EUC_2D":
		return nil, fmt.Errorf("EDGE_WEIGHT_TYPE is %q, and must be EUC_2D", header["EDGE_WEIGHT_TYPE"])
	case header["DISTANCE"] != "":
		return nil, errors.New("a limit on DISTANCE is not supported")
	case header["DIMENSION"] != strconv.Itoa(len(p.places)) || len(p.demands) != len(p.places):
		return nil, fmt.Errorf("DIMENSION is %q, but there are %d nodes and %d demands", header["DIMENSION"], len(p.places), len(p.demands))
	case len(p.places) < 2 || len(p.places) > maxNodes:
		return nil, fmt.Errorf("it has %d nodes, and must have from 2 to %d", len(p.places), maxNodes)
	case p.capacity < max(1, slices.Max(p.demands)):
		return nil, fmt.Errorf("CAPACITY is %q, and must be a whole number of at least %d", header["CAPACITY"], max(1, slices.Max(p.demands)))
	}
	p.tables = sync.OnceValue(p.makeTables)
	return p, nil
}

func (p *problem) readRow(section, line string) error {
	var id int
	switch section {
	case "NODE_COORD_SECTION":
		var at point
		_, err := fmt.Sscanf(line+"\n", "%d %f %f\n", &id, &at.x, &at.y)
		if p.places = append(p.places, at); err != nil || id != len(p.places) || !(math.Abs(at.x)+math.Abs(at.y) <= maxCoordinate) {
			return fmt.Errorf("is not %d X Y, within %g of the origin", len(p.places), maxCoordinate)
		}
	case "DEMAND_SECTION":
		var demand uint32
		_, err := fmt.Sscanf(line+"\n", "%d %d\n", &id, &demand)
		if p.demands = append(p.demands, int(demand)); err != nil || id != len(p.demands) {
			return fmt.Errorf("is not %d DEMAND", len(p.demands))
		}
	case "DEPOT_SECTION":
		if id, _ = strconv.Atoi(strings.TrimSpace(line)); id != 1 && id != -1 {
			return errors.New("is not 1 or -1; node 1 is the only depot")
		}
	default:
		return fmt.Errorf("is in the section %q, which is not supported", section)
	}
	return nil
}

func (p *problem) distance(a, b int) int {
	return int(math.Round(math.Hypot(p.places[a].x-p.places[b].x, p.places[a].y-p.places[b].y)))
}

func (p *problem) Judge(_ context.Context, answer []byte) (verdict games.Verdict, err error) {
	routes, err := p.readRoutes(answer)
	for _, stops := range routes {
		from := 0
		for _, to := range append(stops, 0) {
			verdict.Score += int64(p.distance(from, to))
			from = to
		}
	}
	return verdict, err
}

// readRoutes refuses an answer that breaks a rule.
func (p *problem) readRoutes(answer []byte) (routes [][]int, err error) {
	served := make([]bool, len(p.places))
	for i, line := range strings.Split(string(games.PlainText(answer)), "\n") {
		label, words, isRoute := strings.Cut(strings.TrimSpace(line), ":")
		if label == "" && !isRoute || strings.HasPrefix(label, "Cost") {
			continue
		}
		if !isRoute || !strings.HasPrefix(label, "Route") {
			return nil, games.Invalid("line %d: %.40q is not like \"Route #1: 31 46 35\"", i+1, line)
		}
		var stops []int
		load := 0
		for word := range strings.FieldsSeq(words) {
			customer, err := strconv.Atoi(word)
			if err != nil || customer < 1 || customer >= len(served) || served[customer] {
				return nil, games.Invalid("line %d: %.20q is not a customer who is still to be served", i+1, word)
			}
			served[customer] = true
			load += p.demands[customer]
			stops = append(stops, customer)
		}
		if load > p.capacity {
			return nil, games.Invalid("line %d: the route carries %d, and the capacity is %d", i+1, load, p.capacity)
		}
		routes = append(routes, stops)
	}
	if missed := slices.Index(served[1:], false); missed >= 0 {
		return nil, games.Invalid("customer %d is not served", missed+1)
	}
	return routes, nil
}
