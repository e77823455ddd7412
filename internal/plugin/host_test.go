package plugin

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/evofarm/evofarm/internal/codec"
)

var small = tree{ManifestName: header + "judge: sh judge.sh\nassets: data/words", "judge.sh": "echo 1", "data/words": "many"}

func TestPackagesFromTheNetworkAreChecked(t *testing.T) {
	rename := func(path string) func(*Package) {
		return func(p *Package) { p.Manifest.Assets[0], p.Files[0].Path = path, path }
	}
	for want, spoil := range map[string]func(*Package){
		`"../words" is not within`:   rename("../words"),
		`"/words" is not within`:     rename("/words"),
		`"a/../b" is not within`:     rename("a/../b"),
		`backslash or a colon`:       rename(`..\words`),
		`not a printable path`:       rename("a\nb"),
		`both a file and the folder`: rename("JUDGE.sh/words"),
		`not those that its`:         func(p *Package) { p.Files = p.Files[:1] },
		`no valid hash`:              func(p *Package) { p.Files[0].Hash = "../x" },
		`larger than the limit`:      func(p *Package) { p.Files[0].Size = -1 },
		`match its hash and size`:    func(p *Package) { p.Files[0].Size++ },
		`cannot be a name`:           func(p *Package) { p.Manifest.Name = "../x" },
		`answer_ending`:              func(p *Package) { p.Manifest.AnswerEnding = "./../x" },
		`judge.time`:                 func(p *Package) { p.Manifest.Judge.Time = 0 },
		`names no program`:           func(p *Package) { p.Manifest.Judge.Args = nil },
	} {
		p, contents := small.read(t)
		spoil(p)
		_, err := newHost(t, "").Install(t.Context(), p, contents)
		fails(t, err, want)
	}
}

func TestPackageSurvivesEncoding(t *testing.T) {
	format := codec.Format{Name: "package", Version: 1}
	p, _ := whole.edit("-1.5", "0").read(t)
	arrived, err := codec.Decode[*Package](format, codec.Encode(format, p))
	succeed(t, err)
	succeed(t, arrived.Check())
	prints(t, arrived.Hash(), p.Hash())
}

func TestOnlyWhatIsLackingIsFetched(t *testing.T) {
	cache := t.TempDir()
	install := func(host *Host, files tree) (installed *Installed, fetched []string) {
		p, contents := files.read(t)
		installed, err := host.Install(t.Context(), p, func(ctx context.Context, hash string) ([]byte, error) {
			content, err := contents(ctx, hash)
			fetched = append(fetched, string(content))
			return content, err
		})
		succeed(t, err)
		return installed, fetched
	}
	host := newHost(t, cache)
	first, fetched := install(host, small)
	prints(t, fetched, "[many echo 1]")
	if again, _ := install(host, small); again != first {
		t.Error("it was installed twice")
	}
	_, fetched = install(host, small.with("judge.sh", "echo 2"))
	prints(t, fetched, "[echo 2]")

	succeed(t, os.WriteFile(filepath.Join(first.Folder, "judge.sh"), []byte("echo 9"), 0o600))
	_, fetched = install(newHost(t, cache), small)
	prints(t, fetched, "[echo 1]")
}

func TestFailedInstallCanBeRepeated(t *testing.T) {
	p, contents := small.read(t)
	host := newHost(t, "")
	_, err := host.Install(t.Context(), p, func(context.Context, string) ([]byte, error) { return []byte("nope"), nil })
	fails(t, err, `data/words: its content does not match`)
	_, err = host.Install(t.Context(), p, contents)
	succeed(t, err)
}

func TestHostsShareAFolder(t *testing.T) {
	p, contents := whole.read(t)
	cache := t.TempDir()
	var all sync.WaitGroup
	for range 3 {
		host := newHost(t, cache)
		for range 2 {
			all.Go(func() {
				if _, err := host.Install(t.Context(), p, contents); err != nil {
					t.Error(err)
				}
			})
		}
	}
	all.Wait()
}

func TestCacheIsBoundedButSparesWhatIsInUse(t *testing.T) {
	host := newHost(t, t.TempDir())
	game, err := small.install(t, host).Game(t.Context())
	succeed(t, err)
	problem := load(t, game)
	for i := range 2 * keptFolders {
		small.with("judge.sh", strconv.Itoa(i)).install(t, host)
	}
	const inUse = keptFolders + 2 // The first package has a lock on its files, and one on its runs.
	for held := inUse + 1; held > inUse; time.Sleep(time.Millisecond) {
		runtime.GC()
		host.mu.Lock()
		held = len(host.resources)
		host.mu.Unlock()
	}
	small.with("judge.sh", "last").install(t, host)
	if locks, _ := filepath.Glob(filepath.Join(host.Folder, "packages", "*.lock")); len(locks) > inUse {
		t.Errorf("%d packages are on disk", len(locks))
	}
	verdict, err := problem.Judge(t.Context(), nil)
	succeed(t, err)
	prints(t, verdict.Score, "1")
}

func TestCommandsRunOnlyWhereAllowedAndAble(t *testing.T) {
	host := newHost(t, "")
	host.AllowCommands = false
	if _, err := small.install(t, host).Game(t.Context()); !errors.Is(err, ErrCommandsRefused) {
		t.Errorf("got %v, want a refusal", err)
	}
	foreign := small.edit("sh judge.sh", "{command: sh judge.sh, platform: netbsd/386}")
	_, err := foreign.install(t, newHost(t, "")).Game(t.Context())
	fails(t, err, `its judge command is for netbsd/386, but this is `+Platform)
}

func TestCloseEndsJudgesAndLeavesNothing(t *testing.T) {
	signal := filepath.Join(t.TempDir(), "started")
	host := newHost(t, "")
	installed := small.with("judge.sh", "touch '"+signal+"'; sleep 600").install(t, host)
	game, err := installed.Game(t.Context())
	succeed(t, err)
	problem := load(t, game)
	ended := make(chan error)
	go func() {
		_, err := problem.Judge(t.Context(), nil)
		ended <- err
	}()
	for _, err := os.Stat(signal); err != nil; _, err = os.Stat(signal) {
		time.Sleep(time.Millisecond)
	}
	succeed(t, host.Close())
	fails(t, <-ended, "the judge command failed")
	temporary, _, _ := strings.Cut(installed.Folder, "packages")
	if _, err := os.Stat(temporary); err == nil {
		t.Errorf("%s is left", temporary)
	}
}
