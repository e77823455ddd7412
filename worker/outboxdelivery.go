package worker

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/evofarm/evofarm/internal/wire"
)

// A Recipient is the farm to which an outbox delivers.
type Recipient interface {
	Claim(context.Context, wire.Claim) (wire.Receipt, error)
	Needs(context.Context, wire.Inventory) (wire.Needs, error)
}

const (
	// Claims are sent together, so that one slow judge holds up no other problem and the store
	// can write many at once. Each counts as its size, within minClaimBytes and maxClaimBytes,
	// so that a heartbeat waits behind little on a slow link.
	bytesInFlight                = 192 << 10
	minClaimBytes, maxClaimBytes = bytesInFlight / 64, bytesInFlight / 4
	// summariesPerMessage keeps an inventory small enough to need no room on the queue's disk.
	summariesPerMessage = 500
)

// Deliver asks the farm about the answers that it may lack, and offers once each
// that it needs. A claim that the farm declines, or has yet to judge, is no error, and stays.
func (o *Outbox) Deliver(ctx context.Context, farm Recipient) error {
	if err := o.delivering.Acquire(ctx, 1); err != nil {
		return err
	}
	defer o.delivering.Release(1)
	o.mu.Lock()
	epoch := o.epoch
	o.mu.Unlock()

	askErr := o.ask(ctx, farm, epoch)
	var offers errgroup.Group
	room := semaphore.NewWeighted(bytesInFlight)
	for _, rivals := range o.wantedClaims() {
		bytes := int64(max(minClaimBytes, min(maxClaimBytes, rivals[0].size)))
		if err := room.Acquire(ctx, bytes); err != nil {
			return errors.Join(offers.Wait(), err)
		}
		offers.Go(func() error {
			defer room.Release(bytes)
			return o.offerInTurn(ctx, farm, rivals, epoch)
		})
	}
	return errors.Join(offers.Wait(), askErr)
}

// idle reports whether Deliver would have nothing to do.
func (o *Outbox) idle() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	for held := range o.activeClaims {
		if held.wanted || held.checked != o.epoch {
			return false
		}
	}
	return true
}

// hasUnsent reports whether a claim is to be sent, or to be sent again for its verdict.
func (o *Outbox) hasUnsent() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	for held := range o.activeClaims {
		if held.wanted {
			return true
		}
	}
	return false
}

// askAgain makes the next Deliver ask about every answer.
func (o *Outbox) askAgain() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.epoch++
	for _, held := range o.claims {
		o.activate(held)
	}
	o.wake()
}

// compareWith makes the next Deliver ask about any acknowledged answer that beats a job's Best.
func (o *Outbox) compareWith(job wire.Job) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for held := range o.byFile[fileKeyOf(job.Problem)] {
		if held.receipt == nil || held.receipt.Farm != job.Farm {
			continue
		}
		for _, best := range held.receipt.Bests {
			if best.Problem.ref() == job.Problem && (job.Best == nil || held.receipt.Direction.Better(best.Score, *job.Best)) {
				o.markForInventory(held)
				o.wake()
			}
		}
	}
}

// A question is one line of an inventory. A solver's output may be the best of several parts, and has one for each.
type question struct {
	held    *heldClaim
	summary wire.Summary
}

func (o *Outbox) questions(epoch int) []question {
	o.mu.Lock()
	defer o.mu.Unlock()
	var questions []question
	for held := range o.activeClaims {
		if held.wanted || held.checked == epoch {
			continue
		}
		summary := wire.Summary{Farm: held.Farm, Best: wire.Best{Problem: held.Problem.ref()}, Build: held.Origin.Build, Declined: held.declined}
		if held.receipt == nil {
			questions = append(questions, question{held, summary})
			continue
		}
		summary.Farm = held.receipt.Farm
		summary.Acknowledged = true
		for _, best := range held.receipt.Bests {
			summary.Best = wire.Best{Problem: best.Problem.ref(), Score: best.Score, Hash: best.Hash}
			questions = append(questions, question{held, summary})
		}
	}
	return questions
}

func (o *Outbox) ask(ctx context.Context, farm Recipient, epoch int) error {
	questions := o.questions(epoch)
	var needs []wire.Need
	for some := range slices.Chunk(questions, summariesPerMessage) {
		var inventory wire.Inventory
		for _, q := range some {
			inventory.Answers = append(inventory.Answers, q.summary)
		}
		reply, err := farm.Needs(ctx, inventory)
		if err != nil {
			return err
		}
		if len(reply.Answers) != len(some) {
			return fmt.Errorf("the farm was asked about %d answers, and replied about %d", len(some), len(reply.Answers))
		}
		needs = append(needs, reply.Answers...)
	}

	o.mu.Lock()
	defer o.mu.Unlock()
	for _, q := range questions {
		q.held.checked = epoch
	}
	for i, q := range questions {
		switch needs[i] {
		case wire.NeedCopy, wire.NeedElsewhere:
		case wire.NeedNow:
			q.held.wanted = true
			o.activate(q.held)
		case wire.NeedNever:
			o.dropBests(q.held, func(best storedBest) bool { return best.Problem.ref() == q.summary.Best.Problem })
		default:
			o.markForInventory(q.held)
		}
	}
	return nil
}

// dropBests takes some problems off a claim's receipt, and forgets the claim if
// it is then the best of none. The caller holds mu.
func (o *Outbox) dropBests(held *heldClaim, drop func(storedBest) bool) {
	if held.receipt != nil {
		held.receipt.Bests = slices.DeleteFunc(held.receipt.Bests, drop)
	}
	if held.receipt == nil || len(held.receipt.Bests) == 0 {
		o.forget(held)
	}
}

// wantedClaims lists what is to be sent. The claims of one problem that have
// scores are together, the highest first. Any other is alone.
func (o *Outbox) wantedClaims() [][]*heldClaim {
	o.mu.Lock()
	defer o.mu.Unlock()
	var groups [][]*heldClaim
	places := map[backlogKey]int{}
	for _, held := range o.sorted() {
		if !held.wanted {
			continue
		}
		if held.Output != nil || held.receipt != nil {
			groups = append(groups, []*heldClaim{held})
			continue
		}
		place, found := places[held.backlogKey()]
		if !found {
			place = len(groups)
			places[held.backlogKey()] = place
			groups = append(groups, nil)
		}
		groups[place] = append(groups[place], held)
	}
	return groups
}

// offerInTurn sends a claim only while the farm has no judged score that is as good.
func (o *Outbox) offerInTurn(ctx context.Context, farm Recipient, rivals []*heldClaim, epoch int) error {
	var toBeat *int64
	for _, held := range rivals {
		if toBeat != nil && !held.Direction.Better(held.Score, *toBeat) {
			o.mu.Lock()
			o.forget(held)
			o.mu.Unlock()
			continue
		}
		claim, ok := o.claimToSend(held)
		if !ok {
			continue
		}
		receipt, err := farm.Claim(ctx, claim)
		if err != nil {
			return err
		}
		o.takeReceipt(held, claim, receipt, epoch)
		if receipt.Pending {
			return nil // Its verdict may make the lower claims needless.
		}
		toBeat = receipt.ToBeat
	}
	return nil
}

// claimToSend is not ok if the claim has been dropped, or its file cannot be read.
func (o *Outbox) claimToSend(held *heldClaim) (claim wire.Claim, ok bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.claims[held.name] != held {
		return claim, false
	}
	stored, err := o.load(held)
	if err != nil {
		o.log.Warn(unreadableWarning, "file", o.path(held), "error", err)
		o.remove(held)
		return claim, false
	}
	claim = stored.claim()
	claim.Ticket = held.ticket
	if held.receipt != nil {
		claim.Farm = held.receipt.Farm
		claim.Acknowledged = true
	}
	return claim, true
}

func (o *Outbox) takeReceipt(held *heldClaim, sent wire.Claim, receipt wire.Receipt, epoch int) {
	o.mu.Lock()
	defer o.mu.Unlock()
	held.ticket = receipt.Ticket
	if receipt.Pending {
		return
	}
	held.noteReceipt()
	held.wanted = false
	held.declined = !receipt.Settled
	o.markForInventory(held)
	if !receipt.Settled || o.claims[held.name] != held {
		return
	}
	if len(receipt.Bests) == 0 || o.SharesDiskWithStore && held.receipt == nil {
		o.forget(held)
		return
	}
	held.checked = epoch
	held.judge = nil
	o.markAcknowledged(held, storedReceiptOf(receipt), sent.Answer)
	o.dropBeatenBy(held)
}

// dropBeatenBy drops the acknowledged answers that a new one equals or beats. A better
// one stays, since the farm has lost or revoked it. The caller holds mu.
func (o *Outbox) dropBeatenBy(winner *heldClaim) {
	scores := map[storedRef]int64{}
	for _, best := range winner.receipt.Bests {
		scores[best.Problem] = best.Score
	}
	for held := range o.byFile[fileKeyOf(winner.Problem.ref())] {
		if held == winner || held.receipt == nil || held.receipt.Farm != winner.receipt.Farm {
			continue
		}
		o.dropBests(held, func(best storedBest) bool {
			score, shared := scores[best.Problem]
			if shared && held.receipt.Direction.Better(best.Score, score) {
				o.markForInventory(held)
				return false
			}
			return shared
		})
	}
}
