package galaxy

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/evofarm/evofarm/games"
)

func TestGolden(t *testing.T) {
	g, _ := os.ReadFile("/work/shared/games/galaxy/golden.jsonl")
	var out bytes.Buffer
	t0 := time.Now()
	err := game{}.Enter(t.Context(), games.Entry{Args: []string{"/work/shared/games/galaxy/galaxy.txt"}, Stdin: bytes.NewReader(g), Stdout: &out})
	fmt.Println(err, time.Since(t0), out.String() == string(g), strings.Count(out.String(), "\n"))
}
