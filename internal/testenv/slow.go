package testenv

import (
	"flag"
	"fmt"
	"os"
	"testing"
)

// Slow skips a test under go test -short, which is for everyday use.
func Slow(tb testing.TB) {
	tb.Helper()
	if testing.Short() {
		tb.Skip("this test is too slow for -short")
	}
}

// SlowPackage is Slow for all the tests of a package. TestMain calls it before it builds anything.
func SlowPackage() {
	flag.Parse()
	if testing.Short() {
		fmt.Println("these tests are too slow for -short")
		os.Exit(0)
	}
}
