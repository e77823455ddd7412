// Package arguments reads flags for the commands and for the games' contests,
// so that all word their faults alike, and as a config does.
package arguments

import (
	"fmt"
	"math/big"
	"strconv"
	"time"

	"github.com/spf13/pflag"
)

const maxThreads = 4096

// Threads is the value of a --threads flag, where 0 leaves the choice to the command.
func Threads(target *int) pflag.Value { return Whole(target, 0, maxThreads) }

// Whole is the value of a flag that takes a whole number. Its default is what target holds.
func Whole[Number int | int64 | uint64](target *Number, least, most Number) pflag.Value {
	return whole[Number]{target, least, most}
}

type whole[Number int | int64 | uint64] struct {
	target      *Number
	least, most Number
}

func (whole[Number]) Type() string { return "number" }

func (w whole[Number]) String() string { return fmt.Sprint(*w.target) }

func (w whole[Number]) Set(text string) error {
	cure := fmt.Sprintf("give a whole number from %d to %d", w.least, w.most)
	exact, ok := new(big.Int).SetString(text, 10)
	if !ok {
		return fmt.Errorf("%.40q is not a whole number; %s", text, cure)
	}
	var number Number
	if _, err := fmt.Sscan(exact.String(), &number); err != nil || number < w.least || number > w.most {
		return fmt.Errorf("%.40s is out of range; %s", text, cure)
	}
	*w.target = number
	return nil
}

// Duration is the value of a flag that takes a length of time. Its default is what target holds.
func Duration(target *time.Duration) pflag.Value { return duration{target} }

type duration struct{ target *time.Duration }

func (duration) Type() string { return "duration" }

func (d duration) String() string {
	if *d.target == 0 {
		return ""
	}
	return d.target.String()
}

func (d duration) Set(text string) error {
	length, err := time.ParseDuration(text)
	if err != nil {
		if _, err := strconv.ParseFloat(text, 64); err == nil {
			return fmt.Errorf("%.40s has no unit; write %.40ss for seconds, or use ms, m or h", text, text)
		}
		return fmt.Errorf("%.40q is not a duration; give one such as 500ms, 30s or 5m", text)
	}
	if length < time.Millisecond {
		return fmt.Errorf("%s is too short; give at least 1ms", text)
	}
	*d.target = length
	return nil
}
