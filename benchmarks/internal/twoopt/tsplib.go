package twoopt

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/evofarm/evofarm/games"
)

// maxDistance keeps the length of any tour within an int64.
const maxDistance = 1e9

func readTSPLIB(data []byte) (cities, error) {
	lines := strings.Split(string(games.PlainText(data)), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimSpace(line)
	}
	section := slices.Index(lines, "NODE_COORD_SECTION")
	if section < 0 {
		return nil, errors.New("there is no NODE_COORD_SECTION")
	}
	header := readHeader(lines[:section])
	if kind := header["EDGE_WEIGHT_TYPE"]; kind != "EUC_2D" {
		return nil, fmt.Errorf("EDGE_WEIGHT_TYPE is %.20q; it must be EUC_2D", kind)
	}
	var all cities
	for i := section + 1; i < len(lines) && lines[i] != "EOF"; i++ {
		if lines[i] == "" {
			continue
		}
		var number int
		var c city
		_, err := fmt.Sscanln(lines[i], &number, &c.x, &c.y)
		if err != nil || number != len(all)+1 || !(math.Abs(c.x)+math.Abs(c.y) <= maxDistance) {
			return nil, fmt.Errorf("line %d: %.40q is not %d X Y, within %g of the origin", i+1, lines[i], len(all)+1, maxDistance)
		}
		all = append(all, c)
	}
	if dimension := header["DIMENSION"]; len(all) == 0 || dimension != strconv.Itoa(len(all)) {
		return nil, fmt.Errorf("DIMENSION is %.20q, and there are %d cities; they must be equal, and at least 1", dimension, len(all))
	}
	return all, nil
}

func readHeader(lines []string) map[string]string {
	header := map[string]string{}
	for _, line := range lines {
		key, value, _ := strings.Cut(line, ":")
		header[strings.TrimSpace(key)] = strings.TrimSpace(value)
	}
	return header
}
