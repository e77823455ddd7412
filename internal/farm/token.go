package farm

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/gofrs/flock"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/files/atomicfile"
	"github.com/evofarm/evofarm/internal/files/bounded"
	"github.com/evofarm/evofarm/internal/regularly"
)

// A TokenRule says what to do about a token file that does not exist.
type TokenRule int

// The rules.
const (
	// ReadToken fails.
	ReadToken TokenRule = iota
	// MakeToken generates the file.
	MakeToken
	// AwaitToken waits for a coordinator to generate it.
	AwaitToken
)

const (
	minSafeTokenLength = 16
	maxTokenFileSize   = 2 << 10
	tokenPoll          = 100 * time.Millisecond
)

// ResolveToken fills in the config's token from the token file, unless it has
// one. It must come before any other use of the config's token.
func (o Options) ResolveToken(ctx context.Context, rule TokenRule) (err error) {
	config := o.Config
	switch {
	case config.Token != "":
		if config.Token, err = cleanToken(config.Token); err != nil {
			return fmt.Errorf("%w: the token %w", ErrSettings, err)
		}
	case config.TokenFile != "":
		config.Token, err = o.tokenFromFile(ctx, config.TokenFile, rule)
	}
	return err
}

var errNoTokenFile = errors.New("does not exist; check the path, or start the coordinator, which generates it")

func (o Options) tokenFromFile(ctx context.Context, path string, rule TokenRule) (string, error) {
	token, err := o.obtainToken(ctx, path, rule)
	if err != nil && !errors.Is(err, ctx.Err()) {
		return "", fmt.Errorf("%w: the token file %s %w", ErrSettings, path, err)
	}
	return token, err
}

// obtainToken returns errors that continue a sentence which starts with the file's name.
func (o Options) obtainToken(ctx context.Context, path string, rule TokenRule) (string, error) {
	token, err := readToken(path)
	if !errors.Is(err, errNoTokenFile) || rule == ReadToken {
		return token, err
	}
	if rule == MakeToken {
		if err := o.generateToken(ctx, path); err != nil {
			return "", fmt.Errorf("cannot be generated (%w); choose another with --token-file", err)
		}
		return readToken(path)
	}
	o.Log.Info("waiting for the token file", "file", path)
	for errors.Is(err, errNoTokenFile) {
		if !regularly.Sleep(ctx, tokenPoll) {
			return "", ctx.Err()
		}
		token, err = readToken(path)
	}
	return token, err
}

func readToken(path string) (string, error) {
	content, err := bounded.ReadFile(path, maxTokenFileSize)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", errNoTokenFile
	case errors.Is(err, bounded.ErrTooLarge):
		return "", fmt.Errorf("is over %d KB; it should hold the token and nothing else", maxTokenFileSize>>10)
	case err != nil:
		return "", fmt.Errorf("cannot be read (%w); let this user read it, or set EVOFARM_TOKEN", err)
	}
	return cleanToken(string(games.PlainText(content)))
}

// cleanToken trims a token, and checks that it can be put in an HTTP header, printed and pasted.
// Its errors never repeat the text.
func cleanToken(text string) (string, error) {
	token := strings.TrimSpace(text)
	switch {
	case token == "":
		return "", errors.New("is empty; put a long secret in it, or remove it")
	case !utf8.ValidString(token) || strings.ContainsFunc(token, func(char rune) bool { return !unicode.IsPrint(char) }):
		return "", errors.New("is not one line of plain text; it should hold the secret and nothing else")
	}
	return token, nil
}

// generateToken writes a token unless another process has. It takes a lock,
// because not every file system can create a whole file only if there is none.
func (o Options) generateToken(ctx context.Context, path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	lock := flock.New(path + ".lock")
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return err
	}
	_, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		err = atomicfile.Write(path, []byte(rand.Text()+"\n"), 0o600)
		if err == nil {
			o.Log.Info("generated a token", "file", path)
		}
	}
	err = errors.Join(err, lock.Unlock())
	if err == nil {
		// Now that the token exists, whoever locks a new file of this name finds it.
		_ = os.Remove(lock.Path()) // Another process may have removed it.
	}
	return err
}
