package farm

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"github.com/evofarm/evofarm/internal/access"
	"github.com/evofarm/evofarm/internal/files/atomicfile"
	"github.com/evofarm/evofarm/internal/web"
)

// A running farm keeps a copy of its address file in the user's state folder,
// where that user's commands and workers find the token from any working folder.
// The farm holds a lock beside the copy, so a copy that a crash left is ignored.
const (
	addressEnding = ".json"
	lockEnding    = ".lock"
)

func stateFolder() (string, error) {
	if state := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(state) {
		return filepath.Join(state, "evofarm"), nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "state", "evofarm"), err
}

// shareAddress keeps the content of an address file in the state folder until services close.
func shareAddress(services *closers, content []byte) error {
	folder, err := stateFolder()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	for _, stem := range sharedStems(folder) {
		if !isLocked(stem + lockEnding) {
			removeShared(stem)
		}
	}
	stem := filepath.Join(folder, rand.Text())
	lock := flock.New(stem + lockEnding)
	if err := lock.Lock(); err != nil {
		return err
	}
	services.add(func() error {
		defer removeShared(stem)
		return lock.Unlock()
	})
	return atomicfile.Write(stem+addressEnding, content, 0o600)
}

// sharedStems lists the paths of the address files in the state folder, less their ending.
func sharedStems(folder string) []string {
	var stems []string
	files, _ := os.ReadDir(folder) // With no folder, no farm has run.
	for _, file := range files {
		if name, found := strings.CutSuffix(file.Name(), addressEnding); found {
			stems = append(stems, filepath.Join(folder, name))
		}
	}
	return stems
}

// removeShared may fail, since the next farm to start tries again.
func removeShared(stem string) {
	_ = errors.Join(os.Remove(stem+addressEnding), os.Remove(stem+lockEnding))
}

func isLocked(path string) bool {
	lock := flock.New(path, flock.SetFlag(os.O_RDONLY))
	defer func() { _ = lock.Close() }()
	free, err := lock.TryRLock()
	return err == nil && !free
}

// runningFarms lists the data folder's farm, and the others that this user runs on this machine.
func (o Options) runningFarms() []address {
	var running []address
	if own, recorded := o.ownAddress(); recorded && o.dataInUse() {
		running = append(running, own)
	}
	folder, err := stateFolder()
	if err != nil {
		return running
	}
	// Machines may share a home folder.
	machine, _ := os.Hostname()
	for _, stem := range sharedStems(folder) {
		var shared address
		content, err := os.ReadFile(stem + addressEnding)
		if err == nil && json.Unmarshal(content, &shared) == nil && shared.Machine == machine && isLocked(stem+lockEnding) {
			running = append(running, shared)
		}
	}
	return running
}

// pinned adds the farm's fingerprint to a URL. The address file of an earlier version has none.
func (a address) pinned(url string) string {
	if a.Fingerprint == "" {
		return url
	}
	return access.WithPin(url, a.Fingerprint)
}

// dial reaches the farm at a URL or HOST:PORT. A running farm of this user needs
// no token in the config. Its key is pinned, so that the token cannot go to
// another process that has the port.
func (o Options) dial(ctx context.Context, target string) (*web.Client, error) {
	url, fingerprint, err := access.SplitPin(target)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrSettings, err)
	}
	for _, running := range o.runningFarms() {
		if web.LeadsTo(url, running.API) && (fingerprint == "" || fingerprint == running.Fingerprint) {
			return web.Dial(ctx, running.pinned(url), cmp.Or(o.Config.Token, running.Token))
		}
	}
	return web.Dial(ctx, target, o.Config.Token)
}

// dialUnnamed is dial for an address to which the user did not send the command.
// The config's token goes only to a server whose key shows that it has that token already.
func (o Options) dialUnnamed(ctx context.Context, listen string) (*web.Client, error) {
	if o.Config.Token == "" {
		return o.dial(ctx, listen)
	}
	expected, err := credentialsOf(o.Config.Token)
	if err != nil {
		return nil, err
	}
	client, err := web.Dial(ctx, access.WithPin(listen, expected.fingerprint()), o.Config.Token)
	if errors.Is(err, access.ErrWrongKey) {
		// The farm's own refusal may say how to get its token.
		if _, refusal := web.Dial(ctx, listen, ""); errors.Is(refusal, web.ErrRefused) {
			return nil, refusal
		}
		return nil, web.ErrRefused
	}
	return client, err
}

// localWorkerToken finds the user's running farm whose embedded NATS server is
// at a URL or HOST:PORT. Send the token only over TLS that pins the fingerprint,
// since another user's process may have taken the port.
func (o Options) localWorkerToken(natsAddress string) (workerToken, fingerprint string, found bool) {
	for _, running := range o.runningFarms() {
		if web.LeadsTo(natsAddress, running.NATS) {
			return access.WorkerToken(running.Token), running.Fingerprint, true
		}
	}
	return "", "", false
}
