package halite

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/text/plural"
)

func (r *replay) Legend() games.Legend {
	legend := games.Legend{Width: r.start.width, Height: r.start.height}
	maxProduction := slices.Max(r.start.production)
	for owner := range tag(r.start.players + 1) {
		for production := range productionBands {
			for strength := range strengthBands {
				legend.Looks = append(legend.Looks, newLook(owner, production, strength, maxProduction))
			}
		}
	}
	return legend
}

func (r *replay) Draw(index int, frame *games.Frame) {
	w := r.frame(index)
	maxProduction := slices.Max(r.start.production)
	*frame = games.Frame{Cells: frame.Cells[:0]}
	for c, s := range w.sites {
		frame.Cells = append(frame.Cells, lookOf(s, productionBand(w.production[c], maxProduction)))
	}
	frame.Facts = []games.Fact{{Label: "turn", Value: fmt.Sprintf("%d/%d", index, w.turnLimit())}}
	frame.Panel = [][]string{{"player", "cells", "production", "strength"}}
	totals := w.sumByPlayer()
	for seat, h := range totals[1 : w.players+1] {
		colour := playerColours[seat+1].name
		frame.Facts = append(frame.Facts, games.Fact{Label: colour, Value: strconv.Itoa(h.cells)})
		row := []string{fmt.Sprintf("%c %s %s", 'A'+seat, colour, r.name(seat)), strconv.Itoa(h.cells), strconv.Itoa(h.production), strconv.Itoa(h.strength)}
		if h.cells == 0 {
			row[1] = "out"
			row[2] = ""
			row[3] = ""
		}
		frame.Panel = append(frame.Panel, row)
	}
	if index == r.Frames()-1 {
		frame.Banner = r.Outcome()
	}
}

func (r *replay) Outcome() string {
	ranking := r.ranking()
	winner := slices.Index(ranking.ranks(), 1)
	turns := plural.Of(ranking.turns, "turn")
	cells := plural.Of(ranking.records[winner].cells, "cell")
	switch {
	case !ranking.over():
		return fmt.Sprintf("unfinished after %s: %s leads with %s", turns, r.player(winner), cells)
	case ranking.survivors() > 1:
		return fmt.Sprintf("%s won at the limit of %s, with %s", r.player(winner), turns, cells)
	}
	return fmt.Sprintf("%s won after %s", r.player(winner), turns)
}

func (r *replay) player(seat int) string { return fmt.Sprintf("player %d (%s)", seat+1, r.name(seat)) }

// name returns the player's name, shortened and with only printable characters.
func (r *replay) name(seat int) string {
	return fmt.Sprintf("%.*s", maxNameLength, strings.Map(func(char rune) rune {
		if unicode.IsPrint(char) {
			return char
		}
		return '?'
	}, r.names[seat]))
}
