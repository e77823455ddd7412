package wasm

import (
	"encoding/binary"
	"errors"
	"io"
	"time"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/ability"
	"github.com/evofarm/evofarm/internal/codec"
	"github.com/evofarm/evofarm/internal/plugin/wasm/guest"
	"github.com/evofarm/evofarm/internal/search"
	"github.com/evofarm/evofarm/population"
)

// Both ends of the pipe are one binary, so these messages may change freely.
var messages = codec.Format{Name: "message of a module's process", Version: 1}

type requestKind uint8

const (
	// The child ends each of these with a finalResponse.
	describeRequest requestKind = iota
	loadRequest
	judgeRequest
	renderRequest
	searchRequest
	adoptRequest
	checkRequest
	startStateRequest
	nextStateRequest
	pictureRequest
	readRequest
	writeRequest
	// stopRequest ends a search early.
	stopRequest
	// supplyRequest carries the file or verdict that the child asked for.
	supplyRequest
)

// A request goes from the parent to a child. Its kind decides which fields matter.
type request struct {
	Kind requestKind
	// Module comes with a child's first request.
	Module   *guest.Options `cbor:",omitzero"`
	Problem  uint64         `cbor:",omitzero"`
	File     *games.File    `cbor:",omitzero"`
	Anchor   *[]byte        `cbor:",omitzero"`
	Task     *task          `cbor:",omitzero"`
	Deadline time.Time      `cbor:",omitzero"`
	// Data is an answer or a state.
	Data  []byte       `cbor:",omitzero"`
	Moves []games.Move `cbor:",omitzero"`
	// ParentJudges is set if a judge command, run by the parent, replaces the module's judge.
	ParentJudges bool          `cbor:",omitzero"`
	Verdict      games.Verdict `cbor:",omitzero"`
	Failure      *failure      `cbor:",omitzero"`
}

type responseKind uint8

const (
	finalResponse responseKind = iota
	// heartbeatResponse says, every heartbeatInterval, what the child is doing.
	heartbeatResponse
	findResponse
	// After either of these, the child waits for a supplyRequest.
	needFileResponse
	needVerdictResponse
)

const heartbeatInterval = 100 * time.Millisecond

// A response goes from a child to the parent. One request may get many.
type response struct {
	Kind responseKind
	// CPU is the child's total so far. pool.do replaces it with the time of one operation.
	CPU time.Duration
	// Loaded is set once the problem is loaded and the request's own work has begun.
	Loaded  bool       `cbor:",omitzero"`
	Call    guest.Call `cbor:",omitzero"`
	Failure *failure   `cbor:",omitzero"`

	Info      *games.Info    `cbor:",omitzero"`
	Abilities ability.Set    `cbor:",omitzero"`
	Warnings  []string       `cbor:",omitzero"`
	Legend    games.Legend   `cbor:",omitzero"`
	Verdict   games.Verdict  `cbor:",omitzero"`
	Find      search.Find    `cbor:",omitzero"`
	Outcome   search.Outcome `cbor:",omitzero"`
	Data      []byte         `cbor:",omitzero"`
	Moves     []games.Move   `cbor:",omitzero"`
	Picture   guest.Picture  `cbor:",omitzero"`
}

// A task is the part of a search.Task that can be encoded.
type task struct {
	Game        games.Info
	Tuning      configs.Tuning
	Parents     []population.Parent
	Origin      population.Origin
	Steps       int64
	Time        time.Duration
	Best        *int64
	TimeIsCPU   bool
	VerdictTime time.Duration
	Plan        []byte
}

func packTask(t search.Task) *task {
	return &task{Game: t.Game, Tuning: t.Tuning, Parents: t.Parents, Origin: t.Origin, Steps: t.Steps, Time: t.Time, Best: t.Best, Plan: t.Plan, TimeIsCPU: t.TimeIsCPU, VerdictTime: t.VerdictTime}
}

func (t *task) on(problem games.Problem) search.Task {
	return search.Task{Game: t.Game, Problem: problem, Tuning: t.Tuning, Parents: t.Parents, Origin: t.Origin, Steps: t.Steps, Time: t.Time, Best: t.Best, Plan: t.Plan, TimeIsCPU: t.TimeIsCPU, VerdictTime: t.VerdictTime}
}

// A failure is an error that has crossed the pipe.
type failure struct {
	Text    string
	Invalid bool
}

func failureOf(err error) *failure {
	if err == nil {
		return nil
	}
	return &failure{Text: err.Error(), Invalid: errors.Is(err, games.ErrInvalid)}
}

func (f *failure) Error() string        { return f.Text }
func (f *failure) Is(target error) bool { return f.Invalid && target == games.ErrInvalid }

func (f *failure) err() error {
	if f == nil {
		return nil
	}
	return f
}

func send[T request | response](pipe io.Writer, message T) error {
	body := codec.Encode(messages, message)
	_, err := pipe.Write(append(binary.LittleEndian.AppendUint32(make([]byte, 0, 4+len(body)), uint32(len(body))), body...))
	return err
}

func receive[T request | response](pipe io.Reader) (message T, err error) {
	var size [4]byte
	if _, err := io.ReadFull(pipe, size[:]); err != nil {
		return message, err
	}
	body := make([]byte, binary.LittleEndian.Uint32(size[:]))
	if _, err := io.ReadFull(pipe, body); err != nil {
		return message, err
	}
	return codec.Decode[T](messages, body)
}
