package testenv

import (
	"net"
	"sync"
	"testing"
	"time"
)

// A Proxy is a TCP link on loopback that a test can break.
type Proxy struct {
	Address string

	mu               sync.Mutex
	target           string
	cutting, holding bool
	links            map[*link]bool
	// backlog counts the pieces that are held back.
	backlog sync.WaitGroup
	// bytesPerSecond is 0 for no limit. busyUntil is when all that was read so far will have passed.
	bytesPerSecond int
	busyUntil      time.Time
}

// A link is one connection through the proxy.
type link struct {
	client, server *net.TCPConn
	// gate, unless it is nil, holds everything back until it is closed.
	gate chan struct{}
}

// NewProxy passes connections on to a HOST:PORT until the test ends.
func NewProxy(tb testing.TB, target string) *Proxy {
	tb.Helper()
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		tb.Fatal(err)
	}
	p := &Proxy{Address: listener.Addr().String(), target: target, links: map[*link]bool{}}
	tb.Cleanup(func() {
		_ = listener.Close()
		p.Cut()
		p.Release()
	})
	go func() {
		for {
			client, err := listener.AcceptTCP()
			if err != nil {
				return
			}
			go p.carry(client)
		}
	}()
	return p
}

// Aim sends new connections to another HOST:PORT, or resets them if it is empty.
func (p *Proxy) Aim(target string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.target = target
}

// Throttle makes all connections share one speed, in both directions together.
func (p *Proxy) Throttle(bytesPerSecond int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.bytesPerSecond = bytesPerSecond
	for l := range p.links {
		l.limitBuffers()
	}
}

// limitBuffers keeps the proxy from taking in at once what a slow link would take seconds to carry.
func (l *link) limitBuffers() {
	// A connection may be closed already.
	_ = l.client.SetReadBuffer(64 << 10)
	_ = l.server.SetReadBuffer(64 << 10)
}

// transitTime is how long some bytes take to pass, behind those that came before.
func (p *Proxy) transitTime(bytes int) time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.bytesPerSecond == 0 {
		return 0
	}
	wait := max(0, time.Until(p.busyUntil)) + time.Duration(bytes)*time.Second/time.Duration(p.bytesPerSecond)
	p.busyUntil = time.Now().Add(wait)
	return wait
}

// Cut resets every connection, and new ones too until Mend.
func (p *Proxy) Cut() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.cutting = true
	for l := range p.links {
		reset(l.client, l.server)
	}
}

// Hold makes every connection a black hole, and new ones too until Mend. Each
// stays one until Release: nothing passes, not even that an end has hung up.
func (p *Proxy) Hold() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.holding = true
	for l := range p.links {
		if l.gate == nil {
			l.gate = make(chan struct{})
		}
	}
}

// Mend lets new connections work.
func (p *Proxy) Mend() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.cutting = false
	p.holding = false
}

// Release ends a Hold, and returns once what was held back has been sent on.
func (p *Proxy) Release() {
	p.mu.Lock()
	p.holding = false
	for l := range p.links {
		if l.gate != nil {
			close(l.gate)
			l.gate = nil
		}
	}
	p.mu.Unlock()
	p.backlog.Wait()
}

func (p *Proxy) carry(client *net.TCPConn) {
	l := p.connect(client)
	if l == nil {
		reset(client)
		return
	}
	var pumps sync.WaitGroup
	pumps.Go(func() { p.pump(l, l.client, l.server) })
	pumps.Go(func() { p.pump(l, l.server, l.client) })
	pumps.Wait()
	_ = l.client.Close()
	_ = l.server.Close()
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.links, l)
}

func (p *Proxy) connect(client *net.TCPConn) *link {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.cutting || p.target == "" {
		return nil
	}
	server, err := net.Dial("tcp", p.target)
	if err != nil {
		return nil
	}
	l := &link{client: client, server: server.(*net.TCPConn)}
	if p.holding {
		l.gate = make(chan struct{})
	}
	if p.bytesPerSecond > 0 {
		l.limitBuffers()
	}
	p.links[l] = true
	return l
}

func (p *Proxy) pump(l *link, from, to *net.TCPConn) {
	buffer := make([]byte, 32<<10)
	for ended := false; !ended; {
		size, err := from.Read(buffer)
		time.Sleep(p.transitTime(size))
		sent := p.pass(l)
		if err == nil {
			_, err = to.Write(buffer[:size])
		}
		ended = err != nil
		if ended {
			_ = to.CloseWrite()
		}
		sent()
	}
}

// pass waits for as long as a link is held.
func (p *Proxy) pass(l *link) (sent func()) {
	p.mu.Lock()
	gate := l.gate
	if gate == nil {
		p.mu.Unlock()
		return func() {}
	}
	p.backlog.Add(1)
	p.mu.Unlock()
	<-gate
	return p.backlog.Done
}

func reset(conns ...*net.TCPConn) {
	for _, conn := range conns {
		_ = conn.SetLinger(0)
		_ = conn.Close() // It may be closed already.
	}
}
