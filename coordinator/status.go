package coordinator

import (
	"context"

	"github.com/evofarm/evofarm/coordinator/internal/bests"
	"github.com/evofarm/evofarm/internal/api"
)

// None of these waits for the store, a judge or a game's command.

// Status describes the farm. It never fails; it has the form of the other
// requests so that a remote farm can stand in for this one.
func (c *Coordinator) Status(context.Context) (api.Status, error) { return c.reports.Status(), nil }

// Problem is Status for one problem file.
func (c *Coordinator) Problem(name string) (api.ProblemStatus, error) {
	f, err := c.bests.LookUp(name)
	if err != nil {
		return api.ProblemStatus{}, err
	}
	return c.reports.Problem(f), nil
}

// Overview is Status as the dashboard shows it. Its error is an api.ErrQuery.
func (c *Coordinator) Overview(query api.OverviewQuery) (api.Overview, error) {
	return c.reports.Overview(query)
}

// Detail describes one part of a problem. An empty part means the first.
func (c *Coordinator) Detail(_ context.Context, name, part string) (api.Detail, error) {
	f, err := c.bests.LookUp(name)
	if err != nil {
		return api.Detail{}, err
	}
	return c.reports.Detail(f, part)
}

// Tuning describes the tuning of solvers and bots. A name, unless it is empty, chooses the bot of one problem.
func (c *Coordinator) Tuning(name string) (api.Tuning, error) {
	if name == "" {
		return c.reports.Tuning(c.bests.Files()), nil
	}
	f, err := c.bests.LookUp(name)
	if err != nil {
		return api.Tuning{}, err
	}
	return c.reports.Tuning([]*bests.File{f}), nil
}

// StoreStatus tells what is wrong with the store, or has been.
func (c *Coordinator) StoreStatus() (status api.StoreStatus) {
	if fault := c.store.Fault(); fault != nil {
		status.StoreFault = fault.Error()
	}
	if c.replica == nil {
		return status
	}
	for _, repair := range c.replica.Repairs() {
		status.Repairs = append(status.Repairs, api.Repair(repair))
	}
	if fault := c.replica.ReplicaFault(); fault != nil {
		status.CopyFault = fault.Error()
	}
	return status
}

// Stalled says why no job can run, and is empty if one can.
func (c *Coordinator) Stalled() string { return c.dispatcher.Stalled() }

// StepsDone counts the steps since Open. Unlike a problem's count, it outlasts a new revision.
func (c *Coordinator) StepsDone() int64 { return c.dispatcher.StepsDone() }
