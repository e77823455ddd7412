package farm

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"runtime"
	"sync"
	"time"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/coordinator"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/regularly"
	"github.com/evofarm/evofarm/worker"
)

// A Budget is what one Solve may use. With no Steps, Time or CPU, it goes on
// until its context ends.
type Budget struct {
	// Steps, unless zero, is the budget in place of Time.
	Steps int64
	Time  time.Duration
	// CPU, unless zero, bounds the processor time of the whole process and its children, judging
	// and coordination included. The last jobs are made to fit, and a solver that still runs is interrupted.
	CPU time.Duration
	// Threads is all cores if it is zero.
	Threads int
	// Seed is drawn afresh if it is zero, unless the budget is in steps.
	Seed uint64
}

// BudgetOf returns the budget that a config sets.
func BudgetOf(config *configs.Config) Budget {
	return Budget{Steps: config.Steps, Time: config.Time, Threads: config.Threads, Seed: config.Seed}
}

func (b Budget) seed() uint64 {
	if b.Seed == 0 && b.Steps == 0 {
		return rand.Uint64()
	}
	return b.Seed
}

func (b Budget) threads() int { return cmp.Or(b.Threads, runtime.GOMAXPROCS(0)) }

// Solve searches on some of the farm's problems with a worker in this process,
// until the budget is spent or ctx ends; neither is an error. Meanwhile other
// commands can reach the farm through its data folder. After
// ErrNotStored, the caller should save the farm's answers elsewhere.
func (f *Farm) Solve(ctx context.Context, problems []api.ProblemStatus, budget Budget) error {
	plan := coordinator.Plan{Only: []string{}, Steps: budget.Steps, CPU: budget.CPU, Seed: budget.seed()}
	if budget.Steps == 0 {
		plan.Time = budget.Time
	}
	for _, problem := range problems {
		plan.Only = append(plan.Only, problem.FullName())
	}
	return f.follow(ctx, plan, budget)
}

// follow carries out a plan with a worker in this process.
func (f *Farm) follow(ctx context.Context, plan coordinator.Plan, budget Budget) error {
	outbox, err := worker.OpenOutbox(f.options.path(outboxFolder), f.options.Log)
	if err != nil {
		return f.options.unusableData(err)
	}
	outbox.SharesDiskWithStore = true
	var services closers
	if err := f.solve(ctx, &services, outbox, plan, budget); err != nil {
		return errors.Join(err, services.close(), outbox.Close())
	}
	return errors.Join(services.close(), f.finishSolve(ctx, outbox, budget))
}

func (f *Farm) solve(ctx context.Context, services *closers, outbox *worker.Outbox, plan coordinator.Plan, budget Budget) error {
	// The command that makes the requests may have no token with which to guard an API.
	if !plan.ForRequests {
		if _, err := f.serveAPI(services, f.options.Config.Listen, queueLink{}); err != nil {
			return err
		}
	}
	conn, _, err := embedQueue(services, "", "")
	if err != nil {
		return err
	}
	stop, err := f.Coordinator.Serve(conn)
	if err != nil {
		return err
	}
	services.addStop(stop)
	if plan.Steps > 0 {
		// A job in steps ends only once its best is stored, so the run would never end.
		var giveUp context.CancelFunc
		ctx, giveUp = context.WithCancel(ctx)
		defer giveUp()
		stopChecking := regularly.Do(ctx, time.Second, func(context.Context) {
			if f.overlay.Refusal() != nil {
				giveUp()
			}
		})
		defer stopChecking()
	}

	searching, finish := context.WithCancel(ctx)
	if plan.Time > 0 {
		var cancel context.CancelFunc
		searching, cancel = context.WithTimeout(searching, plan.Time)
		defer cancel()
	}
	var working sync.WaitGroup
	working.Go(func() {
		// Run fails only with CanRestart.
		_ = worker.Run(searching, worker.Options{Conn: conn, Games: f.options.Games, Host: f.options.Host, Outbox: outbox, Threads: budget.threads(), Log: f.options.Log})
	})
	f.Dispatch(ctx, conn, plan)
	finish()
	working.Wait()
	return nil
}
