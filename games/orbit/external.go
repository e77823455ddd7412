package orbit

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/evofarm/evofarm/games"
)

// The time limits of the tournament.
const (
	joinTime   = 10 * time.Second
	designTime = time.Second
	tickTime   = time.Second
	matchTime  = 2 * time.Minute
)

const protocolVersion = 1

// The messages besides states, and the replies. docs/games.md describes them.
type (
	joinMessage struct {
		Protocol int         `json:"protocol"`
		Role     string      `json:"role"`
		MaxTicks int         `json:"max_ticks"`
		Planet   *planetJSON `json:"planet"`
	}
	joinReply struct {
		Keys []int64 `json:"keys"`
	}
	designMessage struct {
		Budget    int      `json:"budget"`
		HeatCap   int      `json:"heat_cap"`
		MaxThrust int      `json:"max_thrust"`
		Defender  []*int32 `json:"defender"`
	}
	designReply struct {
		Design []*int32 `json:"design"`
	}
	stateReply struct {
		Cmds []commandJSON `json:"cmds"`
	}
	endMessage struct {
		Winner *string `json:"winner"`
	}
)

// An externalPlayer is an outside program that plays through a games.Link.
type externalPlayer struct {
	link games.Link
	role role
	// timeLeft is the time that the program may still use for all remaining ticks.
	timeLeft time.Duration
}

// exchange sends a message, decodes the reply, and passes the reply to read.
func exchange[Reply any](ctx context.Context, link games.Link, message []byte, limit time.Duration, read func(*reader, Reply)) error {
	link.Send(message)
	line, err := link.Receive(ctx, limit)
	if err != nil {
		return err
	}
	var r reader
	var reply Reply
	reply, r.err = decodeLine[Reply](line)
	if r.err == nil {
		read(&r, reply)
	}
	if r.err != nil {
		return fmt.Errorf("it replied %.60q: %w", line, r.err)
	}
	return nil
}

func (o *externalPlayer) join(ctx context.Context, lastTick int) (granted limits, err error) {
	message := joinMessage{protocolVersion, o.role.String(), lastTick, duelPlanet()}
	err = exchange(ctx, o.link, encodeLine(message), joinTime, func(r *reader, reply joinReply) {
		if reply.Keys == nil {
			r.fail("keys is missing")
		}
		granted = limitsFor(reply.Keys...)
	})
	if err != nil {
		return granted, fmt.Errorf("on joining: %w", err)
	}
	return granted, nil
}

func (o *externalPlayer) design(ctx context.Context, granted limits, defence *stats) (design stats, err error) {
	message := designMessage{Budget: o.role.budget(), HeatCap: granted.heatCap, MaxThrust: granted.maxThrust}
	if defence != nil {
		message.Defender = defence.numbers()
	}
	err = exchange(ctx, o.link, encodeLine(message), designTime, func(r *reader, reply designReply) {
		design = r.stats("design", reply.Design)
	})
	if err != nil {
		return design, fmt.Errorf("on designing: %w", err)
	}
	return design, nil
}

var errOutOfTime = errors.New("it used up its 2 minutes for the match")

func (o *externalPlayer) decide(ctx context.Context, b *battle) (commands []command, err error) {
	message := encodeLine(b.wire())
	asked := time.Now()
	err = exchange(ctx, o.link, message, min(tickTime, o.timeLeft), func(r *reader, reply stateReply) {
		if reply.Cmds == nil {
			r.fail("cmds is missing")
		}
		for _, given := range reply.Cmds {
			c := r.command(given)
			c.ship = r.number("ship", given.Ship)
			commands = append(commands, c)
		}
	})
	o.timeLeft -= time.Since(asked)
	if o.timeLeft <= 0 {
		err = errOutOfTime
	}
	if err != nil {
		return nil, fmt.Errorf("at tick %d: %w", b.tick, err)
	}
	return commands, nil
}

func (o *externalPlayer) leave(end outcome) { o.link.Send(encodeLine(endMessage{end.winnerName()})) }
