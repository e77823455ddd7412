package farm

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/evofarm/evofarm/internal/testenv/toygame"
)

func tokenOptions(t *testing.T, path string, settings ...string) Options {
	return optionsFor(t, toygame.Tour{}, append(settings, "token_file="+path)...)
}

func TestATokenFileIsForgivenItsEncoding(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "token")
	for _, content := range []string{"abc", "\uFEFF abc \r\n\r\n", "\xFF\xFEa\x00b\x00c\x00\r\x00\n\x00", "\xFE\xFF\x00a\x00b\x00c", "\n\tabc\n"} {
		check(t, os.WriteFile(path, []byte(content), 0o600))
		options := tokenOptions(t, path)
		if err := options.ResolveToken(t.Context(), ReadToken); err != nil || options.Config.Token != "abc" {
			t.Errorf("%q gives %q, %v", content, options.Config.Token, err)
		}
	}
}

func TestABadTokenFileIsRefusedAndLeftAlone(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "token")
	for content, want := range map[string]string{
		"": "is empty", "\uFEFF \r\n": "is empty", "sesame\nsesame": "not one line", "sesame\xff": "not one line", strings.Repeat("sesame", 400): "over 2 KB",
	} {
		check(t, os.WriteFile(path, []byte(content), 0o600))
		for _, rule := range []TokenRule{ReadToken, MakeToken, AwaitToken} {
			err := tokenOptions(t, path).ResolveToken(t.Context(), rule)
			if !errors.Is(err, ErrSettings) || !strings.Contains(err.Error(), path) || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "sesame") {
				t.Errorf("%q: got %v, want %q", content, err, want)
			}
		}
		if after, _ := os.ReadFile(path); string(after) != content {
			t.Errorf("%q became %q", content, after)
		}
	}
	for path, want := range map[string]string{path + ".absent": "does not exist", t.TempDir(): "cannot be read"} {
		if err := tokenOptions(t, path).ResolveToken(t.Context(), ReadToken); !errors.Is(err, ErrSettings) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAGivenTokenWinsOverTheFile(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	options := tokenOptions(t, filepath.Join(folder, "token"), "token=sesame\r\n")
	check(t, options.ResolveToken(t.Context(), MakeToken))
	if files, _ := os.ReadDir(folder); options.Config.Token != "sesame" || len(files) > 0 {
		t.Errorf("got %q and %v", options.Config.Token, files)
	}
}

func TestRivalsAndWaitersAgreeOnOneToken(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "new", "token")
	var all []Options
	var settling sync.WaitGroup
	start := make(chan struct{})
	for _, rule := range slices.Repeat([]TokenRule{MakeToken, MakeToken, AwaitToken}, 4) {
		options := tokenOptions(t, path)
		all = append(all, options)
		settling.Go(func() {
			<-start
			if err := options.ResolveToken(t.Context(), rule); err != nil {
				t.Error(err)
			}
		})
	}
	close(start)
	settling.Wait()

	content, err := os.ReadFile(path)
	check(t, err)
	for _, options := range all {
		if token := options.Config.Token; token+"\n" != string(content) || !regexp.MustCompile(`^[A-Z0-9]{26,}$`).MatchString(token) {
			t.Errorf("one has %q, and the file %q", token, content)
		}
	}
	info, err := os.Stat(path)
	check(t, err)
	if files, _ := os.ReadDir(filepath.Dir(path)); len(files) != 1 || runtime.GOOS != "windows" && info.Mode() != 0o600 {
		t.Errorf("the folder has %v, and the token's mode is %v", files, info.Mode())
	}
}

func TestTheWaitForATokenCanBeInterrupted(t *testing.T) {
	t.Parallel()
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	if err := tokenOptions(t, filepath.Join(t.TempDir(), "token")).ResolveToken(ctx, AwaitToken); !errors.Is(err, context.Canceled) || errors.Is(err, ErrSettings) {
		t.Errorf("got %v", err)
	}
}
