package web

import (
	"context"

	"github.com/evofarm/evofarm/internal/api"
)

// A Service is what can be asked of a farm, whether it is a Coordinator in
// this process or a Client of another. A name is NAME or GAME/NAME.
type Service interface {
	Backups
	GameService
	SolverService
	SubmitService
	ID() string
	Status(ctx context.Context) (api.Status, error)
	Add(ctx context.Context, upload api.Upload) (api.Added, error)
	Remove(ctx context.Context, name string) error
	Submission(ctx context.Context, name string) (api.Submission, error)
	Judge(ctx context.Context, name string, submission []byte) (api.Judgement, error)
	Import(ctx context.Context, name string, submission []byte) (api.Judgement, error)
	Suggest(ctx context.Context, suggestion api.Suggestion) (api.Suggested, error)
	Settings(ctx context.Context) (api.Settings, error)
	Amend(ctx context.Context, change api.SettingsChange) (api.Amended, error)
}

// A Farm is what a handler serves: a Service, and what only its own process can ask.
type Farm interface {
	Service
	dashboard
	Answer(ctx context.Context, name, part, hash string) (api.KeptAnswer, error)
}
