package cli

import (
	"context"
	"os/exec"
	"runtime"

	"github.com/evofarm/evofarm/internal/farm"
	"github.com/evofarm/evofarm/internal/process"
	"github.com/evofarm/evofarm/internal/view/replay"
	"github.com/evofarm/evofarm/internal/view/screen"
	"github.com/evofarm/evofarm/internal/web"
)

// playInBrowser serves a game that is played by clicks, until it is interrupted.
func (c *playCommand) playInBrowser(ctx context.Context, options farm.Options, v shownProblem, session screen.Session) error {
	live, err := replay.NewLive(session.Info, session.Problem)
	if err == nil {
		err = live.Follow(ctx, session.Inputs)
	}
	if err != nil {
		return err
	}
	if session.Warning != "" {
		c.out.console.print(session.Warning)
	}
	// The key listen in a config file is the farm's address, so only the flag counts.
	listen := "127.0.0.1:0"
	chosen := c.settings.hasFlag("listen") && options.Config.Listen != ""
	if chosen {
		listen = options.Config.Listen
	}
	game := web.BrowserGame{Live: live, Title: v.title(), FileName: v.name() + session.Info.AnswerEnding}
	err = farm.ServePlay(ctx, options, listen, game, func(lasting, once string) {
		c.mustFinish.Store(true)
		c.out.console.printf("the game is at %s", lasting)
		c.out.console.print("Ctrl-C ends it, and prints the best answer that was reached")
		if !chosen && isTerminal(c.process.Stderr) {
			c.process.openBrowser(once)
		}
	})
	if err != nil {
		return err
	}
	return c.reportPlay(ctx, v, screen.Result{Answer: live.Best()})
}

// openBrowser ignores failures, since the address has been printed.
func (p Process) openBrowser(url string) {
	var opener *exec.Cmd
	switch {
	case runtime.GOOS == "darwin":
		opener = exec.Command("open", url)
	case runtime.GOOS == "windows":
		opener = exec.Command("rundll32", "url.dll,FileProtocolHandler", url)
	case p.variable("DISPLAY") != "" || p.variable("WAYLAND_DISPLAY") != "":
		// In a session of its own, a new browser outlives the Ctrl-C that ends the game.
		opener = exec.Command("setsid", "xdg-open", url)
	default:
		return
	}
	opener.Env = process.WithoutSecrets(opener.Environ())
	go func() { _ = opener.Run() }()
}
