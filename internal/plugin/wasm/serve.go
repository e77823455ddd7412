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
)

// ServeIfChild returns at once unless this process was started to run a module,
// and then never. A program that opens modules calls it before all else.
func ServeIfChild() {
	if len(os.Args) != 2 || os.Args[1] != childArgument {
		return
	}
	// A call into the module cannot be preempted, so the pipe needs a thread of its own.
	runtime.GOMAXPROCS(2)
	// A call that is stuck during a collection stops the pulses that would name it. This makes collections rare.
	ballast := make([]byte, 16<<20)
	s := &server{out: os.Stdout, work: make(chan assignment, 1), replies: make(chan order, 1), shelf: newShelf()}
	os.Stdout = os.Stderr
	go s.run()
	s.listen(bufio.NewReader(os.Stdin))
	runtime.KeepAlive(ballast)
	os.Exit(0)
}

// A server is the child's end of the pipes.
type server struct {
	work    chan assignment
	replies chan order

	options guest.Options
	// module is nil until it has been compiled.
	module atomic.Pointer[guest.Module]
	shelf  *shelf

	mu  sync.Mutex
	out io.Writer
	// busy holds from an order until its last report, after which no pulse may come.
	busy  bool
	heart *time.Timer
}

type assignment struct {
	order
	// stopped ends with a stopOrder.
	stopped context.Context
}

// listen returns when the parent closes the pipe, or dies.
func (s *server) listen(pipe io.Reader) {
	stop := func() {}
	defer func() { stop() }()
	for {
		o, err := receive[order](pipe)
		switch {
		case err != nil:
			return
		case o.Kind == stopOrder:
			stop()
		case o.Kind == replyOrder:
			s.replies <- o
		default:
			stop()
			stopped, cancel := context.WithCancel(context.Background())
			stop = cancel
			s.work <- assignment{o, stopped}
		}
	}
}

func (s *server) run() {
	for a := range s.work {
		s.begin()
		last, err := s.contained(a)
		last.Failure = failureOf(err)
		s.report(last)
	}
}

func (s *server) contained(a assignment) (last report, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			last = report{}
			err = fmt.Errorf("%v", cause)
		}
	}()
	return s.carryOut(a.stopped, a.order)
}

func (s *server) begin() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.busy = true
	if s.heart == nil {
		s.heart = time.AfterFunc(pulse, s.beat)
	}
	s.heart.Reset(pulse)
}

func (s *server) beat() {
	r := report{Kind: pulseReport}
	if module := s.module.Load(); module != nil {
		r.Call = module.Running()
	}
	s.report(r)
}

func (s *server) report(r report) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.busy {
		return
	}
	s.busy = r.Kind != lastReport
	if s.busy {
		s.heart.Reset(pulse)
	} else {
		s.heart.Stop()
	}
	r.CPU = cputime.Process()
	_ = send(s.out, r) // If the parent has gone, listen ends too.
}

// want asks the parent for something, and waits for it.
func (s *server) want(r report) order {
	s.report(r)
	return <-s.replies
}
