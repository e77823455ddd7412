package wasm

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/evofarm/evofarm/internal/plugin/wasm/guest"
	"github.com/evofarm/evofarm/internal/process/cputime"
	"github.com/evofarm/evofarm/internal/search"
)

// ServeIfChild returns at once, unless this process was started to run a module: then it serves the parent and
// exits. A program that opens modules must call it first.
func ServeIfChild() {
	if len(os.Args) != 2 || os.Args[1] != childArgument {
		return
	}
	// A call into the module cannot be preempted, so the pipe needs a thread of its own.
	runtime.GOMAXPROCS(2)
	// A call that hangs during a garbage collection stops the heartbeats that would name the call. The ballast makes
	// collections rare.
	ballast := make([]byte, 16<<20)
	s := &server{out: os.Stdout, work: make(chan pendingRequest, 1), supplies: make(chan request, 1), problems: newProblemCache(), live: search.NewLive(1)}
	os.Stdout = os.Stderr
	go s.run()
	s.listen(bufio.NewReader(os.Stdin))
	runtime.KeepAlive(ballast)
	os.Exit(0)
}

// A server is the child's end of the pipes.
type server struct {
	work     chan pendingRequest
	supplies chan request

	options guest.Options
	// module is nil until it has been compiled.
	module   atomic.Pointer[guest.Module]
	problems *problemCache
	live     *search.Live

	mu  sync.Mutex
	out io.Writer
	// busy is set from a request until its final response. No heartbeat may be sent after that.
	busy           bool
	heartbeatTimer *time.Timer
}

type pendingRequest struct {
	request
	// stopped ends with a stopRequest.
	stopped context.Context
}

// listen returns when the parent closes the pipe, or dies.
func (s *server) listen(pipe io.Reader) {
	stop := func() {}
	defer func() { stop() }()
	for {
		req, err := receive[request](pipe)
		switch {
		case err != nil:
			return
		case req.Kind == stopRequest:
			stop()
		case req.Kind == supplyRequest:
			s.supplies <- req
		default:
			stop()
			stopped, cancel := context.WithCancel(context.Background())
			stop = cancel
			s.work <- pendingRequest{req, stopped}
		}
	}
}

func (s *server) run() {
	for pending := range s.work {
		s.begin()
		last, err := s.handleRecovering(pending)
		last.Failure = failureOf(err)
		s.respond(last)
	}
}

func (s *server) handleRecovering(pending pendingRequest) (last response, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			last = response{}
			err = fmt.Errorf("%v", cause)
		}
	}()
	return s.handle(pending.stopped, pending.request)
}

func (s *server) begin() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.busy = true
	if s.heartbeatTimer == nil {
		s.heartbeatTimer = time.AfterFunc(heartbeatInterval, s.sendHeartbeat)
	}
	s.heartbeatTimer.Reset(heartbeatInterval)
}

func (s *server) sendHeartbeat() {
	resp := response{Kind: heartbeatResponse}
	if module := s.module.Load(); module != nil {
		resp.Call = module.Running()
	}
	s.respond(resp)
}

func (s *server) respond(resp response) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.busy {
		return
	}
	s.busy = resp.Kind != finalResponse
	if s.busy {
		s.heartbeatTimer.Reset(heartbeatInterval)
	} else {
		s.heartbeatTimer.Stop()
	}
	resp.CPU = cputime.Process()
	_ = send(s.out, resp) // If the parent has gone, listen ends too.
}

// askParent sends a response that asks for a file or a verdict, and waits for the supplyRequest.
func (s *server) askParent(resp response) request {
	s.respond(resp)
	return <-s.supplies
}
