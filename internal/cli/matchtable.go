package cli

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/match"
)

type matchReport struct {
	Game string `json:"game"`
	Seed uint64 `json:"seed,string"`
	*match.Table
	Interrupted bool `json:"interrupted"`
}

func (r matchReport) lines() []string {
	var rows [][]string
	var forfeits []string
	for _, bot := range r.Bots {
		rows = append(rows, r.row(bot.Name, bot.Record, bot.Forfeits))
		for _, role := range bot.Roles {
			if role.Matches > 0 {
				rows = append(rows, r.row("  as "+role.Name, role.Record, 0))
			}
		}
		for _, forfeit := range bot.FirstForfeits {
			forfeits = append(forfeits, fmt.Sprintf("%s forfeited with seed %d in seat %d: %s", bot.Name, forfeit.Seed, forfeit.Seat, forfeit.Reason))
		}
	}
	columns := []column{{"BOT", left}, {"MATCHES", right}, {"WINS", right}, {"WIN RATE", right}, {"95% INTERVAL", right}, {"MEAN RANK", right}, {"FORFEITS", right}}
	return append(tabulate(columns, rows), forfeits...)
}

func (r matchReport) row(name string, record match.Record, forfeits int) []string {
	var rank, forfeited string
	if len(r.Bots) > 2 {
		rank = fmt.Sprintf("%.2f", record.MeanRank)
	}
	if forfeits > 0 {
		forfeited = strconv.Itoa(forfeits)
	}
	return []string{
		name, strconv.Itoa(record.Matches), strconv.Itoa(record.Wins),
		fmt.Sprintf("%.1f%%", 100*record.Rate), fmt.Sprintf("%.1f to %.1f", 100*record.Low, 100*record.High), rank, forfeited,
	}
}

type sportReport struct {
	FewestSeats int            `json:"fewest_seats"`
	MostSeats   int            `json:"most_seats"`
	Roles       []string       `json:"roles,omitempty"`
	Conditions  []numberReport `json:"conditions"`
	Bots        []botReport    `json:"bots"`
}

type botReport struct {
	Name       string         `json:"name"`
	Help       string         `json:"help"`
	Parameters []numberReport `json:"parameters"`
}

// A numberReport describes a parameter or a condition.
type numberReport struct {
	Name    string  `json:"name"`
	Default float64 `json:"default"`
	Min     float64 `json:"min"`
	Max     float64 `json:"max"`
	Whole   bool    `json:"whole"`
	Help    string  `json:"help"`
}

func describeSport(sport games.Sport) sportReport {
	r := sportReport{FewestSeats: sport.FewestSeats, MostSeats: sport.MostSeats, Roles: sport.Roles, Conditions: []numberReport{}}
	for _, c := range sport.Conditions {
		r.Conditions = append(r.Conditions, numberReport{c.Name, float64(c.Default), float64(c.Min), float64(c.Max), true, c.Help})
	}
	for _, bot := range sport.Bots {
		described := botReport{bot.Name, bot.Help, []numberReport{}}
		for _, p := range bot.Parameters {
			described.Parameters = append(described.Parameters, numberReport{p.Name, p.Default, p.Min, p.Max, p.Whole, p.Help})
		}
		r.Bots = append(r.Bots, described)
	}
	return r
}

func sportLines(sport games.Sport) []string {
	described := describeSport(sport)
	lines := append([]string{"A match has " + seatsText(sport) + " bots. --with NAME=N sets a condition."}, numberTable("CONDITION", described.Conditions)...)
	for _, bot := range described.Bots {
		lines = slices.Concat(lines, []string{"", bot.Name + ": " + bot.Help}, numberTable("PARAMETER", bot.Parameters))
	}
	return lines
}

func seatsText(sport games.Sport) string {
	if sport.FewestSeats == sport.MostSeats {
		return strconv.Itoa(sport.MostSeats)
	}
	return fmt.Sprintf("%d to %d", sport.FewestSeats, sport.MostSeats)
}

func numberTable(title string, numbers []numberReport) []string {
	text := func(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }
	var rows [][]string
	for _, n := range numbers {
		rows = append(rows, []string{n.Name, text(n.Default), text(n.Min), text(n.Max), n.Help})
	}
	return tabulate([]column{{title, left}, {"DEFAULT", right}, {"MIN", right}, {"MAX", right}, {"MEANING", left}}, rows)
}
