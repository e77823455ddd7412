package bests

import (
	"bytes"
	"context"
	"slices"

	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/games"
)

// The same answer can be written in several ways, and a judge may accept them all.

// inOwnForm returns the best valid answer to each part, as the game itself would
// write it, since the judge forgives what a contest may not, such as UTF-16. If the
// game cannot write one with the same score, the answer stays as it was given.
func (b *Bests) inOwnForm(ctx context.Context, f *File, given []Answer) (answers []Answer, _ error) {
	for _, p := range f.Parts {
		var best *Answer
		for i, a := range given {
			if a.Part == p.Name && a.Valid() && (best == nil || !p.Info.Direction.Better(best.Score, a.Score)) {
				best = &given[i]
			}
		}
		if best == nil {
			continue
		}
		if rewritten, ok := p.Rewrite(best.Data, p.Info.DefaultWeights()); ok && !bytes.Equal(rewritten, best.Data) {
			own, err := b.judge(ctx, FromUser, p, rewritten, best.Origin)
			if err != nil {
				return nil, err
			}
			if own.Valid() && own.Score == best.Score {
				best = &own
			}
		}
		answers = append(answers, *best)
	}
	return answers, nil
}

// isRevokedCopy reports whether an answer is one that was revoked under another
// origin or, if anyForm is set, in another form.
func (b *Bests) isRevokedCopy(ctx context.Context, f *File, p *Part, answer Answer, anyForm bool) (bool, error) {
	state := b.registry.State()
	if !state.Records[p.Ref.Game].HasRevocations() {
		return false, nil
	}
	isRevoked := func(hash string) bool {
		kept, _ := p.Ledger.Find(hash)
		return kept.Revoked() || state.IsRevoked(p.Ref, hash, "")
	}
	if isRevoked(answer.Hash) || !anyForm {
		return isRevoked(answer.Hash), nil
	}
	if rewritten, ok := p.Rewrite(answer.Data, p.Info.DefaultWeights()); ok && isRevoked(records.Hash(rewritten)) {
		return true, nil
	}
	if !p.BeatenBy(answer.Score) {
		return false, nil
	}
	return b.isRevokedAsPulled(ctx, f, p, answer.Data)
}

// isRevokedAsPulled reports whether an answer is what a revoked one becomes in a
// pulled file: joined and split again, and perhaps saved with other line ends.
func (b *Bests) isRevokedAsPulled(ctx context.Context, f *File, p *Part, answer []byte) (bool, error) {
	sameText := func(other []byte) bool {
		return bytes.Equal(bytes.TrimRight(games.PlainText(answer), "\n"), bytes.TrimRight(games.PlainText(other), "\n"))
	}
	for _, e := range p.Ledger.Only(records.Entry.Revoked).Rejects {
		revoked, err := b.store.Answer(ctx, p.Ref, e.Hash)
		if records.IsLost(err) {
			continue
		}
		if err != nil {
			return false, err
		}
		// An answer that cannot be joined and split was never pulled.
		pulled, _ := f.Loaded.Join(map[string][]byte{p.Name: revoked})
		parts, _ := f.Loaded.SplitAll(pulled)
		if sameText(revoked) || slices.ContainsFunc(parts[p.Name], sameText) {
			return true, nil
		}
	}
	return false, nil
}
