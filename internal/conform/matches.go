package conform

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/evofarm/evofarm/games"
)

func checkSport(sport games.Sport) error {
	switch {
	case len(sport.Bots) == 0:
		return errors.New("it has no bot")
	case sport.FewestSeats < 1 || sport.MostSeats < sport.FewestSeats:
		return fmt.Errorf("it has from %d to %d seats", sport.FewestSeats, sport.MostSeats)
	case len(sport.Roles) > 0 && len(sport.Roles) != sport.MostSeats:
		return fmt.Errorf("it has %d roles for %d seats", len(sport.Roles), sport.MostSeats)
	}
	for i, bot := range sport.Bots {
		twice := slices.ContainsFunc(sport.Bots[:i], func(other games.Bot) bool { return other.Name == bot.Name })
		if bot.Name == "" || twice || strings.Contains(bot.Help, "\n") {
			return fmt.Errorf("the bot %q needs a name of its own, and a Help of one line", bot.Name)
		}
		if err := checkParameters(bot.Parameters); err != nil {
			return fmt.Errorf("the bot %q: %w", bot.Name, err)
		}
	}
	var conditions []games.Parameter
	for _, c := range sport.Conditions {
		conditions = append(conditions, games.Parameter{Name: c.Name, Default: float64(c.Default), Min: float64(c.Min), Max: float64(c.Max), Help: c.Help})
	}
	if err := checkParameters(conditions); err != nil {
		return fmt.Errorf("among the conditions, %w", err)
	}
	return nil
}

// checkMatches plays the smallest match twice, the largest once, and one with a player who never answers.
func checkMatches(ctx context.Context, game games.Game) error {
	competitive := game.(games.Competitive)
	sport := competitive.Sport()
	if err := checkSport(sport); err != nil {
		return fmt.Errorf("its Sport: %w", err)
	}
	if !reflect.DeepEqual(sport, competitive.Sport()) {
		return errors.New("its Sport changes from call to call")
	}

	var results [2]games.Result
	var records [2]bytes.Buffer
	recorded, isRecorded := game.(games.Recorded)
	err := twiceAtOnce(func(i int) (err error) {
		match := matchOf(sport, sport.FewestSeats, 0)
		if isRecorded {
			match.Record = &records[i]
		}
		results[i], err = playMatch(ctx, competitive, match)
		return err
	})
	switch {
	case err != nil:
		return err
	case !reflect.DeepEqual(results[0], results[1]):
		return fmt.Errorf("one match ends as %+v, then as %+v", results[0], results[1])
	case !bytes.Equal(records[0].Bytes(), records[1].Bytes()):
		return errors.New("one match is recorded in two ways")
	case isRecorded:
		if err := checkRecording(ctx, recorded, games.File{Name: "match", Data: records[0].Bytes()}); err != nil {
			return fmt.Errorf("the recording of a match: %w", err)
		}
	}
	if sport.MostSeats > sport.FewestSeats || len(sport.Bots) > sport.FewestSeats {
		if _, err := playMatch(ctx, competitive, matchOf(sport, sport.MostSeats, sport.FewestSeats)); err != nil {
			return err
		}
	}
	return checkForfeit(ctx, competitive, matchOf(sport, sport.FewestSeats, 0))
}

// matchOf seats the bots in turn, with every default.
func matchOf(sport games.Sport, seats, firstBot int) games.Match {
	match := games.Match{Seed: uint64(seats)}
	for seat := range seats {
		bot := sport.Bots[(firstBot+seat)%len(sport.Bots)]
		match.Players = append(match.Players, games.Player{Name: bot.Name, Bot: bot.Name, Values: games.Defaults(bot.Parameters)})
	}
	for _, condition := range sport.Conditions {
		match.Conditions = append(match.Conditions, condition.Default)
	}
	return match
}

func playMatch(ctx context.Context, game games.Competitive, match games.Match) (games.Result, error) {
	result, err := game.Play(ctx, match)
	if err == nil {
		err = checkStandings(match, result.Standings)
	}
	if err != nil {
		var names []string
		for _, player := range match.Players {
			names = append(names, player.Name)
		}
		return result, fmt.Errorf("a match of %s: %w", strings.Join(names, ", "), err)
	}
	return result, nil
}

func checkStandings(match games.Match, standings []games.Standing) error {
	if len(standings) != len(match.Players) {
		return fmt.Errorf("it has %d standings for %d players", len(standings), len(match.Players))
	}
	for seat, standing := range standings {
		switch {
		case standing.Rank < 1 || standing.Rank > len(standings):
			return fmt.Errorf("seat %d has the Rank %d", seat, standing.Rank)
		case !(0 <= standing.Merit && standing.Merit <= 1):
			return fmt.Errorf("seat %d has the Merit %v, which is not from 0 to 1", seat, standing.Merit)
		case standing.Forfeit != "" && match.Players[seat].Link == nil:
			return fmt.Errorf("the built-in bot in seat %d forfeits: %s", seat, standing.Forfeit)
		}
	}
	return nil
}

// exitedLink is the link to a program that has exited.
type exitedLink struct{}

func (exitedLink) Send([]byte) {}

func (exitedLink) Receive(context.Context, time.Duration) ([]byte, error) {
	return nil, errors.New("it has exited")
}

func checkForfeit(ctx context.Context, game games.Competitive, match games.Match) error {
	match.Players[0] = games.Player{Name: "a program that has exited", Link: exitedLink{}}
	result, err := playMatch(ctx, game, match)
	if err != nil {
		return err
	}
	if standing := result.Standings[0]; standing.Forfeit == "" || standing.Rank == 1 && len(match.Players) > 1 {
		return fmt.Errorf("a program that has exited must forfeit and lose, but ends as %+v", standing)
	}
	return nil
}
