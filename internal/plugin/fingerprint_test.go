package plugin

import (
	"encoding/json"
	"os"
	"slices"
	"testing"

	"github.com/fxamacker/cbor/v2"

	"github.com/evofarm/evofarm/internal/codec"
)

// Farms have stored these. If this fails, the code is wrong and not the test.
func TestFingerprintsNeverChange(t *testing.T) {
	p, _ := whole.read(t)
	prints(t, p.Rules(), "68779591006202")
	prints(t, p.Build(p.Manifest.Solvers[0]), "c4c5f193f7a4")
	prints(t, p.Hash(), "8c8f0e5337e617bf72db1988ac774d6900f5890f184355e95d503384f5609341")
}

// The store, backups and the body of games/push hold packages in these encodings.
func TestStoredFieldNamesNeverChange(t *testing.T) {
	p, _ := whole.read(t)
	asJSON, err := json.Marshal(p)
	succeed(t, err)
	asCBOR, err := cbor.Diagnose(codec.Encode(codec.Format{}, p)[1:])
	succeed(t, err)
	for path, encoded := range map[string]string{"testdata/package.json": string(asJSON), "testdata/package.cbor.txt": asCBOR} {
		want, err := os.ReadFile(path)
		succeed(t, err)
		prints(t, encoded+"\n", string(want))
	}
}

func TestFingerprintsFollowWhatTheyName(t *testing.T) {
	before, _ := whole.read(t)
	for name, change := range map[string]struct {
		files        tree
		rules, build bool
	}{
		"direction":        {files: whole.edit("minimise", "maximise"), rules: true},
		"decimals":         {files: whole.edit("decimals: 2", "decimals: 3"), rules: true},
		"ending":           {files: whole.edit(".out", ".ans"), rules: true},
		"combine":          {files: whole.edit("mean", "sum"), rules: true},
		"unsolved":         {files: whole.edit("-1.5", "0"), rules: true},
		"score pattern":    {files: whole.edit("decimals: 2", "decimals: 2\nscore_pattern: (.*)"), rules: true},
		"valid zero":       {files: whole.edit("decimals: 2", "decimals: 2\nzero_is_valid: true"), rules: true},
		"module":           {files: whole.with("toy.wasm", "new"), rules: true},
		"module's memory":  {files: whole.edit("64MB", "65MB"), rules: true},
		"judge's file":     {files: whole.with("judge.py", "new"), rules: true},
		"judge's argument": {files: whole.edit("judge.py", "judge.py -x"), rules: true},
		"split's file":     {files: whole.with("parts.py", "new"), rules: true},
		"argument's edge":  {files: whole.edit(`"join {{now}}"`, `join, "{{now}}"`), rules: true},
		"asset":            {files: whole.with("tables/deep/b", "new"), rules: true, build: true},
		"new asset":        {files: whole.with("more.txt", ""), rules: true, build: true},
		"solver's file":    {files: whole.with("solve.sh", "new"), build: true},
		"solver's option":  {files: whole.edit("--seed", "--dice"), build: true},
		"other solver":     {files: whole.with("lib/b.py", "new")},
		"name":             {files: whole.edit("name: toy", "name: other")},
		"solver's name":    {files: whole.edit("quick", "fast")},
		"points":           {files: whole.edit("decimals: 2", "decimals: 2\npoints: raw")},
		"patterns":         {files: whole.edit("*.toy", "*.in")},
		"module's time":    {files: whole.edit("5s", "6s")},
		"solver's time":    {files: whole.edit("30m", "31m")},
		"grace":            {files: whole.edit("0s", "1s")},
		"threads":          {files: whole.edit("threads: 4", "threads: 5")},
		"solver's memory":  {files: whole.edit("8g", "9g")},
		"platform":         {files: whole.edit("darwin", "linux")},
	} {
		after, _ := change.files.read(t)
		rules := after.Rules() != before.Rules()
		build := after.Build(after.Manifest.Solvers[0]) != before.Build(before.Manifest.Solvers[0])
		if hash := after.Hash() != before.Hash(); !hash || rules != change.rules || build != change.build {
			t.Errorf("%s: changes the hash: %t, the rules: %t, the build: %t", name, hash, rules, build)
		}
	}
}

func TestOrderOfPartsNeverChanges(t *testing.T) {
	names := []string{"a10", "1b", "a9", "B", "10", "a01", "2"}
	slices.SortFunc(names, byNumber)
	prints(t, names, "[2 10 1b B a9 a01 a10]")
}
