// Package access has the secrets of a farm, and the ways to check them: the
// workers' token (token.go), the farm's certificate (certificate.go), and its
// fingerprint in a URL (pin.go).
package access

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
)

const (
	workerPrefix = "worker-"
	workerDigits = 32
)

// WorkerToken returns the token with which a machine can only work for a farm.
// The farm's token cannot be worked out from it.
func WorkerToken(farmToken string) string {
	sum := sha256.Sum256([]byte("evofarm worker token\n" + farmToken))
	return workerPrefix + hex.EncodeToString(sum[:])[:workerDigits]
}

// IsWorkerToken reports whether a token has the form that WorkerToken gives.
func IsWorkerToken(token string) bool {
	digits, found := strings.CutPrefix(token, workerPrefix)
	return found && isHex(digits, workerDigits)
}

func isHex(text string, digits int) bool {
	return len(text) == digits && strings.Trim(text, "0123456789abcdef") == ""
}
