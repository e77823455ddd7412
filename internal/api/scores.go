package api

import (
	"encoding/json"
	"math/big"
	"strings"

	"github.com/evofarm/evofarm/games"
)

// Number writes a score so that JSON carries all of its digits.
func Number(game games.Info, score *int64) *json.Number {
	if score == nil {
		return nil
	}
	return new(json.Number(game.FormatScore(*score)))
}

// SumText is Info.FormatScore for sums and differences, which may not fit an int64.
func SumText(game games.Info, sum *big.Int) string {
	return FractionText(game, new(big.Rat).SetInt(sum))
}

// FractionText keeps any further decimals that a known score has brought.
func FractionText(game games.Info, value *big.Rat) string {
	shown, _ := new(big.Rat).SetString("1" + strings.Repeat("0", game.Decimals))
	shown.Quo(value, shown)
	decimals, _ := shown.FloatPrec()
	return shown.FloatString(max(decimals, game.Decimals))
}

// Scaled reads a score as it is shown, and takes its decimal point out.
func Scaled(game games.Info, text string) (score *big.Rat, ok bool) {
	if score, ok = new(big.Rat).SetString(text); ok {
		scale := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(game.Decimals)), nil)
		score.Mul(score, new(big.Rat).SetInt(scale))
	}
	return score, ok
}

// Distance is exact even between the ends of int64.
func Distance(a, b int64) uint64 { return uint64(max(a, b)) - uint64(min(a, b)) }
