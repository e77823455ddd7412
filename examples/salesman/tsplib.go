package main

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// metrics has the edge weight types of TSPLIB that are supported. Each gives whole numbers.
var metrics = map[string]metric{
	"EUC_2D":  func(dx, dy float64) int64 { return 100 * int64(math.Sqrt(squared(dx, dy))+0.5) },
	"CEIL_2D": func(dx, dy float64) int64 { return 100 * int64(math.Ceil(math.Sqrt(squared(dx, dy)))) },
}

// squared converts its products so that no processor fuses them with the sum, and rounds differently.
func squared(dx, dy float64) float64 { return float64(dx*dx) + float64(dy*dy) }

// readTSPLIB reads "KEY: VALUE" lines, and then a section of "NUMBER X Y" lines.
func readTSPLIB(lines []string) (*problem, error) {
	header := map[string]string{}
	first := 0
	for ; first < len(lines) && strings.TrimSpace(lines[first]) != "NODE_COORD_SECTION"; first++ {
		key, value, _ := strings.Cut(lines[first], ":")
		header[strings.TrimSpace(key)] = strings.TrimSpace(value)
	}
	p := &problem{metric: metrics[header["EDGE_WEIGHT_TYPE"]]}
	if p.metric == nil {
		return nil, fmt.Errorf("EDGE_WEIGHT_TYPE is %.20q, but must be one of %v", header["EDGE_WEIGHT_TYPE"], slices.Sorted(maps.Keys(metrics)))
	}
	if _, found := header["FIXED_EDGES_SECTION"]; found {
		return nil, errors.New("FIXED_EDGES_SECTION is not supported")
	}
	for i := first + 1; i < len(lines) && strings.TrimSpace(lines[i]) != "EOF"; i++ {
		if strings.TrimSpace(lines[i]) == "" {
			continue
		}
		var number string
		var city point
		_, err := fmt.Sscanln(lines[i], &number, &city.x, &city.y)
		if next := strconv.Itoa(len(p.cities) + 1); err != nil || strings.TrimLeft(number, "0") != next || !city.inRange() {
			return nil, fmt.Errorf("line %d: %.40q is not %s X Y, within %g of the origin", i+1, lines[i], next, maxDistance)
		}
		p.cities = append(p.cities, city)
	}
	if len(p.cities) == 0 || header["DIMENSION"] != strconv.Itoa(len(p.cities)) {
		return nil, fmt.Errorf("DIMENSION is %.20q, and NODE_COORD_SECTION has %d cities", header["DIMENSION"], len(p.cities))
	}
	return p, nil
}
