// Package testenv finds what tests need from the machine they run on.
package testenv

import (
	"os"
	"path/filepath"
	"testing"
)

// Shared returns a path in the folder of contest data, which lies beside the
// module's root. If the folder is absent, the test ends as by Missing, but
// ".ci/run --without-contest-data" lets it skip.
func Shared(tb testing.TB, elem ...string) string {
	tb.Helper()
	folder := filepath.Join(filepath.Dir(enclosingModule(tb)), "shared")
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		if os.Getenv("WITHOUT_CONTEST_DATA") == "true" {
			tb.Skipf("this run is without the contest data in %s", folder)
		}
		Missing(tb, "the contest data in "+folder)
	}
	return filepath.Join(folder, filepath.Join(elem...))
}

// Missing skips a test that needs something this machine lacks. With CI=true
// it fails the test instead, so that a green run has left nothing out.
func Missing(tb testing.TB, what string) {
	tb.Helper()
	if os.Getenv("CI") == "true" {
		tb.Fatalf("this test needs %s, and CI=true forbids skipping it", what)
	}
	tb.Skipf("this test needs %s", what)
}

// packageFolder is noted at start-up, as a test may change directory.
var packageFolder, packageFolderErr = os.Getwd()

// enclosingModule returns the root of the module under test.
func enclosingModule(tb testing.TB) string {
	tb.Helper()
	if packageFolderErr != nil {
		tb.Fatal(packageFolderErr)
	}
	for folder := packageFolder; ; folder = filepath.Dir(folder) {
		if _, err := os.Stat(filepath.Join(folder, "go.mod")); err == nil {
			return folder
		}
		if folder == filepath.Dir(folder) {
			tb.Fatalf("no go.mod in or above %s", packageFolder)
		}
	}
}
