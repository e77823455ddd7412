package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/pflag"

	"github.com/evofarm/evofarm/benchmarks/textbook"
)

type settings struct {
	method    textbook.Method
	budget    textbook.Budget
	seed      uint64
	game, out string
	paths     []string
}

func parseFlags(args []string) (s settings, err error) {
	var cooling textbook.Cooling
	var nrpa textbook.NRPA
	flags := pflag.NewFlagSet("baseline", pflag.ContinueOnError)
	method := flags.String("method", "", "cooling or nrpa")
	flags.Float64Var(&cooling.Hot, "hot", 0, "the first temperature of the cooling")
	flags.Float64Var(&cooling.Cold, "cold", 0, "the last temperature of the cooling")
	flags.IntVar(&nrpa.Level, "level", 2, "the depth of NRPA's nesting")
	flags.Float64Var(&nrpa.Rate, "rate", 1, "NRPA's learning rate")
	flags.DurationVar(&s.budget.CPU, "cpu", time.Second, "processor time for each problem")
	flags.Int64Var(&s.budget.Steps, "steps", 0, "steps for each problem, in place of --cpu")
	flags.Uint64Var(&s.seed, "seed", 1, "the seed of the random numbers")
	flags.StringVar(&s.game, "game", "", "the game, if the files do not tell it")
	flags.StringVar(&s.out, "out", "", "a folder in which to save the answers")
	if err := flags.Parse(args); err != nil {
		return s, err
	}
	s.paths = flags.Args()
	s.method = map[string]textbook.Method{"cooling": cooling, "nrpa": nrpa}[*method]
	switch {
	case s.method == nil:
		return s, fmt.Errorf("--method is %q; it must be cooling or nrpa", *method)
	case s.budget.CPU <= 0 || s.budget.Steps < 0:
		return s, errors.New("--cpu and --steps must be above 0")
	case len(s.paths) == 0:
		return s, errors.New("give one or more problem files")
	}
	return s, nil
}
