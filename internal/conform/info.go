package conform

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"strings"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/text/pattern"
)

// maxDecimals leaves a digit before the point in an int64.
const maxDecimals = 18

func checkInfo(game games.Game) error {
	info := game.Info()
	var faults []error
	require := func(holds bool, format string, args ...any) {
		if !holds {
			faults = append(faults, fmt.Errorf(format, args...))
		}
	}
	seen := map[string]bool{}
	requireKey := func(list, name, help string) {
		require(pattern.Word().MatchString(name), "%s %q must be lower-case letters, digits and underscores", list, name)
		require(!seen[list+"."+name], "%s has %q twice", list, name)
		require(!strings.Contains(help, "\n"), "the Help of %s %q must be one line", list, name)
		seen[list+"."+name] = true
	}
	requireWeights := func(list string, weights []games.Weight) {
		for _, weight := range weights {
			requireKey(list, weight.Name, weight.Help)
			require(isWeight(weight.Default), "%s %q has the default %v; it must be finite and not negative", list, weight.Name, weight.Default)
		}
	}

	requireKey("Name", info.Name, "")
	require(info.Rules >= 0, "Rules is negative")
	require(info.Direction == games.Maximise || info.Direction == games.Minimise, "Direction %d is neither Maximise nor Minimise", info.Direction)
	require(0 <= info.Decimals && info.Decimals <= maxDecimals, "Decimals must be from 0 to %d", maxDecimals)
	require(len(info.AnswerEnding) > 1 && info.AnswerEnding[0] == '.' && !strings.ContainsAny(info.AnswerEnding, `/\`),
		`AnswerEnding %q must be a file ending, such as ".route"`, info.AnswerEnding)
	require(len(info.Events) <= games.MaxEvents, "there are %d Events; the limit is %d", len(info.Events), games.MaxEvents)
	requireWeights("Events", info.Events)
	requireWeights("Moves", info.Moves)
	requireWeights("Guide", info.Guide)
	for _, option := range info.Options {
		requireKey("Options", option.Name, option.Help)
	}
	require(len(faults) > 0 || reflect.DeepEqual(info, game.Info()), "it changes from call to call")
	return errors.Join(faults...)
}

func isWeight(value float64) bool { return value >= 0 && !math.IsInf(value, 1) }
