// Flowshop is evofarm with one game, which is only a parser and a score function.
// Jobs go through a row of machines, all in one order. The last job is to end soon.
//
//	go run ./examples/flowshop solve examples/flowshop/problems
//
// A problem has the counts of jobs and of machines, and then each job's time on each machine.
// An answer lists the jobs, numbered from 0.
package main

import (
	"errors"
	"slices"

	"github.com/evofarm/evofarm"
	"github.com/evofarm/evofarm/answers"
	"github.com/evofarm/evofarm/games"
)

func main() {
	evofarm.Main(answers.Game[int]{
		About:         games.Info{Name: "flowshop", Rules: 1, Direction: games.Minimise, AnswerEnding: ".order"},
		ProblemEnding: ".jobs",
		Parse:         parse,
	})
}

func parse(text string) (problem answers.Problem[int], err error) {
	numbers, err := answers.Numbers[int](text)
	if err != nil {
		return problem, err
	}
	if len(numbers) < 3 || slices.Min(numbers) < 0 || slices.Max(numbers) > 1e9 || len(numbers) != 2+numbers[0]*numbers[1] {
		return problem, errors.New("it must have JOBS, MACHINES, and then JOBS × MACHINES times from 0 to 1000000000")
	}
	jobs, machines, times := numbers[0], numbers[1], numbers[2:]

	problem.Shape = answers.Order(jobs)
	problem.Score = func(order []int) int64 {
		free := make([]int, machines) // when each machine has done its jobs so far
		for _, job := range order {
			done := 0
			for machine := range free {
				done = max(done, free[machine]) + times[job*machines+machine]
				free[machine] = done
			}
		}
		return int64(free[machines-1])
	}
	return problem, nil
}
