// Baseline solves problems with a textbook method, and prints the judge's scores and their total.
//
//	go run ./benchmarks/baseline --method cooling --hot 60 --cold 5 --cpu 5s pcb442.tsp
//	go run ./benchmarks/baseline --method nrpa --level 2 --cpu 1s *.board
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"

	"github.com/spf13/pflag"

	"github.com/evofarm/evofarm/benchmarks/internal/suite"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/files/bounded"
	"github.com/evofarm/evofarm/internal/problemfile"
)

func main() {
	runtime.GOMAXPROCS(1)
	if err := run(context.Background(), os.Args[1:], os.Stdout); err != nil && !errors.Is(err, pflag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "baseline:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, stdout io.Writer) error {
	s, err := parseFlags(args)
	if err != nil {
		return err
	}
	var total int64
	for _, path := range s.paths {
		score, err := s.solve(ctx, path)
		if err != nil {
			return err
		}
		fmt.Fprintf(stdout, "%s\t%d\n", filepath.Base(path), score)
		total += score
	}
	fmt.Fprintf(stdout, "total\t%d\n", total)
	return nil
}

func (s settings) solve(ctx context.Context, path string) (score int64, err error) {
	loaded, err := s.load(ctx, path)
	if err != nil {
		return 0, err
	}
	problem := loaded.Parts[0].Problem
	answer, err := s.method.Solve(loaded.Info, problem, s.budget, rand.New(rand.NewPCG(s.seed, 0)))
	if err != nil {
		return 0, fmt.Errorf("%s: %w", path, err)
	}
	verdict, err := problem.Judge(ctx, answer)
	if err != nil {
		return 0, fmt.Errorf("%s: %w", path, err)
	}
	return verdict.Score, s.save(loaded, answer)
}

func (s settings) load(ctx context.Context, path string) (*problemfile.Loaded, error) {
	data, err := bounded.ReadFile(path, problemfile.LargestFile)
	if err != nil {
		return nil, err
	}
	file := games.File{Name: filepath.Base(path), Data: data}
	game, err := problemfile.Catalogue(suite.Games()).Identify(file, s.game)
	if err != nil {
		return nil, err
	}
	return problemfile.Load(ctx, game, file, nil)
}

func (s settings) save(loaded *problemfile.Loaded, answer []byte) error {
	if s.out == "" {
		return nil
	}
	if err := os.MkdirAll(s.out, 0o777); err != nil {
		return err
	}
	name := problemfile.ProblemName(loaded.File.Name) + loaded.Info.AnswerEnding
	return os.WriteFile(filepath.Join(s.out, name), answer, 0o666)
}
