// Package api has the types that a farm and its clients share.
package api

import "github.com/evofarm/evofarm/internal/coordinator"

// The types.
type (
	Added            = coordinator.Added
	Amended          = coordinator.Amended
	BuildStatus      = coordinator.BuildStatus
	Change           = coordinator.Change
	ConfigStatus     = coordinator.ConfigStatus
	Detail           = coordinator.Detail
	Failure          = coordinator.Failure
	FailureKind      = coordinator.FailureKind
	GameStatus       = coordinator.GameStatus
	JobCounts        = coordinator.JobCounts
	Judgement        = coordinator.Judgement
	KeptAnswer       = coordinator.KeptAnswer
	KeyValue         = coordinator.KeyValue
	Overview         = coordinator.Overview
	OverviewQuery    = coordinator.OverviewQuery
	ProblemStatus    = coordinator.ProblemStatus
	Push             = coordinator.Push
	Pushed           = coordinator.Pushed
	Received         = coordinator.Received
	Rescored         = coordinator.Rescored
	Rest             = coordinator.Rest
	Restored         = coordinator.Restored
	RestoredGame     = coordinator.RestoredGame
	RestoredSettings = coordinator.RestoredSettings
	Revocation       = coordinator.Revocation
	Revoked          = coordinator.Revoked
	Settings         = coordinator.Settings
	SettingsChange   = coordinator.SettingsChange
	SolverStatus     = coordinator.SolverStatus
	Status           = coordinator.Status
	Steer            = coordinator.Steer
	Steered          = coordinator.Steered
	Submission       = coordinator.Submission
	Suggested        = coordinator.Suggested
	Suggestion       = coordinator.Suggestion
	Upload           = coordinator.Upload
	Work             = coordinator.Work
	WorkerState      = coordinator.WorkerState
	WorkerStatus     = coordinator.WorkerStatus
	StoreStatus      = coordinator.StoreStatus
)

// The constants.
const (
	CompiledIn   = coordinator.CompiledIn
	Crashed      = coordinator.Crashed
	Exhausted    = coordinator.Exhausted
	Failed       = coordinator.Failed
	Incompatible = coordinator.Incompatible
	Invalid      = coordinator.Invalid
	Merged       = coordinator.Merged
	New          = coordinator.New
	OnTarget     = coordinator.OnTarget
	Removed      = coordinator.Removed
	Revised      = coordinator.Revised
	SetAside     = coordinator.SetAside
	Sidelined    = coordinator.Sidelined
	TimedOut     = coordinator.TimedOut
	Unchanged    = coordinator.Unchanged
	Updated      = coordinator.Updated
	Working      = coordinator.Working
)

// The errors and functions.
var (
	ErrOtherRevision  = coordinator.ErrOtherRevision
	ErrQuery          = coordinator.ErrQuery
	ErrRevocation     = coordinator.ErrRevocation
	ErrSetting        = coordinator.ErrSetting
	ErrUnknownAnswer  = coordinator.ErrUnknownAnswer
	ErrUnknownProblem = coordinator.ErrUnknownProblem
	ErrUnsolved       = coordinator.ErrUnsolved
	PushOf            = coordinator.PushOf
	RevisionOf        = coordinator.RevisionOf
)
